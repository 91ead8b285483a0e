import type { CanonStatus, NoteFields, StoryRecord } from '@inkwarden/protocol'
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
