import type { Finding } from './api/continuity.js'
import type { Command } from './commands.js'

export interface DiffPart {
  kind: 'same' | 'removed' | 'added'
  text: string
}

/** What an operation does, as shown to a person. The server builds it by trying the operation. */
export interface Preview {
  /** Such as `Trash “The Lamp Room”`. */
  summary: string
  /** A word-level diff of the changed passages, with a little of the text around them. */
  diff?: DiffPart[]
  fields?: { name: string; before: string; after: string }[]
  /** What a deletion takes along, such as `3 notes inside`. */
  impact?: string[]
}

export interface CardLine extends Preview {
  command: Command['type']
  /** The note that it is chiefly about, if any. */
  noteId?: string
  /** Whether its text arrives as a suggestion. */
  suggested: boolean
  /** Why it needs approval, if it does. */
  reason?: string
  /** Earlier lines, by index, that it falls with. */
  needs: number[]
  declined: boolean
}

export type CardState = 'waiting' | 'applied' | 'undone' | 'declined' | 'stale' | 'expired'

/** One to eight operations that commit together. */
export interface Card {
  id: string
  runId: string | null
  step: number | null
  state: CardState
  lines: CardLine[]
  /** The continuity findings that it brought about, or while it waits, those that allowing all of it would. */
  findings: Finding[]
  /** Why it is stale. */
  problem?: string
  createdAt: string
}

/** The outcome of an undo or a redo. */
export interface UndoReport {
  /** Operations reversed. */
  reversed: number
  /** What was left as it is or could not be placed exactly, each a sentence. */
  left: string[]
  /** The continuity findings that it brought about, if any. */
  findings?: Finding[]
}
