import type { CanonStatus, NoteFields, StoryRecord, Version } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'

export interface NoteSeed {
  /** From `newId`, chosen early so that text can link to it. */
  id: string
  fields: Pick<NoteFields, 'kind' | 'title'> & Partial<NoteFields>
  canon?: CanonStatus
  blocks: BlockJson[]
  children: NoteSeed[]
}

/** A whole project that has yet to be stored: an import, or the sample. */
export interface ProjectSeed {
  title: string
  notes: NoteSeed[]
  /** The records other than notes. */
  records?: StoryRecord[]
}

/** A project as the database holds it, apart from its people, its chats and its ledger. */
export interface WholeProject {
  title: string
  /** The trash included. */
  records: StoryRecord[]
  /** Yjs updates, oldest first. `words` is the note's count once the update is applied. */
  texts: { noteId: string; data: Uint8Array; words: number }[]
  versions: (Omit<Version, 'id'> & { noteId: string; blocks: BlockJson[] })[]
  assets: { hash: string; data: Uint8Array }[]
}
