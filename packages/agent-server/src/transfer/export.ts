import type { ExportFormat } from '@inkwarden/protocol'
import { storyOf } from '../authority/seeding.js'
import type { WholeProject } from '../story/seed.js'
import { writeArchive } from './archive/write.js'
import { writeDocx } from './docx/write.js'
import { writeEpub } from './export-epub.js'
import { exportInk } from './export-ink.js'
import { exportMarkdown } from './export-markdown.js'
import { outsideBook, settledSeed } from './manuscript.js'

async function writeMarkdown(project: WholeProject): Promise<Uint8Array> {
  return new TextEncoder().encode(exportMarkdown(settledSeed(project)))
}

async function writeInk({ records, title }: WholeProject): Promise<Uint8Array> {
  return new TextEncoder().encode(exportInk(storyOf(records), title))
}

const writers = { md: writeMarkdown, docx: writeDocx, epub: writeEpub, ink: writeInk, archive: writeArchive }

export const writeExport = (project: WholeProject, format: ExportFormat): Promise<Uint8Array> =>
  writers[format](project)

/** The titles of the notes that a format leaves out. */
export const leftOutOf = (project: WholeProject, format: ExportFormat): string[] =>
  format === 'docx' || format === 'epub' ? outsideBook(storyOf(project.records)) : []
