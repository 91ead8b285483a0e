import { z } from 'zod'
import type { Card, UndoReport } from '../cards.js'
import { Command } from '../commands.js'
import type { BlockJson } from '../document/schema.js'
import { limits } from '../limits.js'
import { Label, type StoryRecord } from '../records/index.js'
import type { Access } from '../rules/roles.js'
import type { Empty } from './routes.js'

export const mainBranch = 'main'

export const IdempotencyKey = z.string().regex(/^[\x20-\x7e]{1,200}$/, 'must be 1 to 200 ASCII characters')
export const CommandRequest = z.object({
  commands: z.array(Command).min(1).max(limits.operationsPerCard),
  /** Sending the same key again returns the first card and changes nothing. */
  key: IdempotencyKey.optional(),
})
export const Titled = z.object({ title: Label })

/** What has changed after some revision. After revision 0, that is everything. */
export interface StoryChanges {
  revision: number
  records: StoryRecord[]
  removed: string[]
  /** Word counts by note id. */
  words: Record<string, number>
}

export interface ProjectState extends StoryChanges {
  id: string
  workspaceId: string
  title: string
  access: Access
  branchId: string
  /** Names this life of the branch's text. Text cached under another epoch must never be synced. */
  epoch: string
}

export interface Version {
  id: string
  title: string
  kind: 'automatic' | 'named' | 'before-ai' | 'ai' | 'before-restore' | 'before-retcon'
  words: number
  createdAt: string
}

export interface SearchHit {
  noteId: string
  title: string
  passage: string
  /** The matched parts of `passage`. */
  matches: { start: number; end: number }[]
}

export interface StoryRoutes {
  'POST /api/workspaces/:workspace/projects': { body: z.input<typeof Titled>; reply: { projectId: string } }
  /** Makes a project of the sample branching story, with that module on. */
  'POST /api/workspaces/:workspace/samples/branching': { reply: { projectId: string } }
  'GET /api/projects/:project': { reply: ProjectState }
  'GET /api/projects/:project/changes': { query: { after: number }; reply: StoryChanges }
  'POST /api/projects/:project/commands': { body: z.input<typeof CommandRequest>; reply: Card }
  /** The best `limit` notes, or 30. */
  'GET /api/projects/:project/search': {
    query: { q: string; limit?: number }
    reply: { hits: SearchHit[]; total: number }
  }
  'GET /api/projects/:project/notes/:note/versions': { reply: Version[] }
  'POST /api/projects/:project/notes/:note/versions': { body: z.input<typeof Titled>; reply: Version }
  /** The version's text and the note's present text, both without pending suggestions. */
  'GET /api/projects/:project/versions/:version': {
    reply: Version & { blocks: BlockJson[]; present: BlockJson[] }
  }
  'DELETE /api/projects/:project/versions/:version': { reply: Empty }
  'POST /api/cards/:card/undo': { reply: UndoReport }
  'POST /api/cards/:card/redo': { reply: UndoReport }
}
