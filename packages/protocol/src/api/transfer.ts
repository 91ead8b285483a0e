import { z } from 'zod'
import { limits } from '../limits.js'
import { Label, NoteKind } from '../records/index.js'

const megabyte = 2 ** 20

export const importLimits = {
  /** The files as they are sent. */
  upload: 200 * megabyte,
  /** Text and Markdown, in all. */
  text: 20 * megabyte,
  /** One file inside a .docx or an archive, and all of them together. */
  part: 100 * megabyte,
  unpacked: 500 * megabyte,
  /** Entries in a zip, or files in a folder. */
  files: 100_000,
  /** Lines or paragraphs in one file. */
  lines: 500_000,
  notes: limits.notes,
} as const

/** Whether a file among several becomes a note. The others are only listed, so their bytes need not be sent. */
export const becomesNote = (path: string): boolean => /\.(?:md|markdown|txt|docx)$/i.test(path)

/** What systems and editors keep beside a writer's files: dot files, macOS resource forks, Word's lock files. */
export const isHiddenPath = (path: string): boolean => /(?:^|\/)(?:\.[^./]|__MACOSX(?:\/|$)|~\$)/.test(path)

export interface PreviewNote {
  title: string
  kind: NoteKind
  depth: number
  /** False if merging it into the note before would lose its fields, or a link to it. */
  mergeable: boolean
  /** `text` is the paragraph's opening, or all of it if it is `whole`. */
  paragraphs: { text: string; whole: boolean; words: number }[]
}

export interface ImportPreview {
  title: string
  /** An archive comes back as it was, and takes no corrections but to its title. */
  isArchive: boolean
  /** In reading order. */
  notes: PreviewNote[]
  words: number
  comments: number
  suggestions: number
  /** What is flattened or left out, a sentence each. */
  notices: string[]
}

/**
 * Where a note starts: at the heading of the preview's note number `note`, or at one of its paragraphs. It runs up
 * to the next row, and a heading that no row starts at becomes a paragraph.
 */
export const OutlineRow = z.strictObject({
  note: z.int().min(0),
  paragraph: z.int().min(0).optional(),
  title: Label,
  kind: NoteKind,
  depth: z
    .int()
    .min(0)
    .max(limits.binderDepth - 1),
})
export type OutlineRow = z.infer<typeof OutlineRow>

export const Corrections = z.strictObject({
  title: Label.optional(),
  outline: z.array(OutlineRow).min(1).max(importLimits.notes).optional(),
})
export type Corrections = z.infer<typeof Corrections>

export interface Imported {
  projectId: string
  chapters: number
  words: number
}

export const exportFormats = ['md', 'docx', 'epub', 'ink', 'archive'] as const
export type ExportFormat = (typeof exportFormats)[number]

/**
 * Both imports take `multipart/form-data`: a `file` part for each file, named by its path, and for the second an
 * optional `corrections` part in JSON. The server keeps nothing between the two, so send the same files to each.
 */
export interface TransferRoutes {
  'POST /api/workspaces/:workspace/imports/preview': { reply: ImportPreview }
  /** `own` answers "Is this your own writing?" */
  'POST /api/workspaces/:workspace/imports': { query: { own: boolean }; reply: Imported }
  /** The titles of the notes that a .docx or an EPUB would leave out, and what it would hold. */
  'GET /api/projects/:project/export/summary': {
    reply: { chapters: number; words: number; leftOut: string[] }
  }
  /** Answers with the file itself. */
  'GET /api/projects/:project/export': { query: { format: ExportFormat }; reply: void }
}
