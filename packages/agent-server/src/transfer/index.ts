export { exportMarkdown } from './export-markdown.js'
export { readManuscript, sampleProject, type Manuscript } from './import.js'
