export { fromMarkdown } from './markdown-read.js'
export type { ReadOptions } from './markdown-read.js'
export { toMarkdown } from './markdown-write.js'
