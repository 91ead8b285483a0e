import type { z } from 'zod'
import type { ReplaceAll } from '../text-commands.js'

/** One place where words would be replaced, with a little of its paragraph. */
export interface ReplacedPassage {
  before: string
  found: string
  becomes: string
  after: string
}

export interface ReplacedIn {
  noteId: string
  count: number
  /** The first few. */
  passages: ReplacedPassage[]
  /** Its lock keeps it as it is. */
  locked: boolean
}

/** What `text.replaceAll` would meet. */
export interface ReplacePreview {
  /** In reading order. */
  notes: ReplacedIn[]
  /** How often each spelling is in the text of the notes that are not locked, commonest first. */
  forms: { found: string; count: number }[]
  /** Titles, synopses and other details that hold the words, such as `the title of “Mara”`. */
  details: { name: string; locked: boolean }[]
}

export interface PassageRoutes {
  'POST /api/projects/:project/replace/preview': { body: z.input<typeof ReplaceAll>; reply: ReplacePreview }
}
