export { exportMarkdown } from './export-markdown.js'
export { readManuscript, type Manuscript } from './import.js'
export { sampleProject } from './sample.js'
