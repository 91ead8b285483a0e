export { fromMarkdown } from './markdown-read.js'
export type { ReadOptions } from './markdown-read.js'
export { toMarkdown } from './markdown-write.js'
export type { WriteOptions } from './markdown-write-inline.js'
