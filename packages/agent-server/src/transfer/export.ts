import type { ExportFormat } from '@inkwarden/protocol'
import { storyOf } from '../authority/seeding.js'
import type { WholeProject } from '../story/seed.js'
import { exportMarkdown } from './export-markdown.js'
import { outsideBook, settledSeed } from './manuscript.js'

const encoded = (text: string): Uint8Array => new TextEncoder().encode(text)

/** A command writes one format, so it loads only that one's code. */
const writers: Record<ExportFormat, (project: WholeProject) => Promise<Uint8Array>> = {
  md: async (project) => encoded(exportMarkdown(settledSeed(project))),
  docx: async (project) => (await import('./docx/write.js')).writeDocx(project),
  epub: async (project) => (await import('./export-epub.js')).writeEpub(project),
  ink: async ({ records, title }) =>
    encoded((await import('./export-ink.js')).exportInk(storyOf(records), title)),
  archive: async (project) => (await import('./archive/write.js')).writeArchive(project),
}

export const writeExport = (project: WholeProject, format: ExportFormat): Promise<Uint8Array> =>
  writers[format](project)

/** The titles of the notes that a format leaves out. */
export const leftOutOf = (project: WholeProject, format: ExportFormat): string[] =>
  format === 'docx' || format === 'epub' ? outsideBook(storyOf(project.records)) : []
