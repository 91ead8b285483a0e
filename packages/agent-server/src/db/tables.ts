import type { Card, Provider, RunState, StoryRecord, Version } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import type { Mode, ProjectRole, WorkspaceRole } from '@inkwarden/protocol/rules'
import type { ErrorBody, RunEvent } from '@inkwarden/protocol/run'
import type { ColumnType, Generated, Kysely } from 'kysely'
import type { ConnectionTables } from './connection-tables.js'
import type { JobTables } from './job-tables.js'

/** A `json` column: read as a value, written as `JSON.stringify` of it. Unlike `jsonb` and `text`, it holds any string. */
export type Json<Value> = ColumnType<
  Value,
  null extends Value ? string | null : string,
  null extends Value ? string | null : string
>

interface InBranch {
  projectId: string
  branchId: string
}

/** Column and table names are snake_case in the database. */
export interface Tables extends ConnectionTables, JobTables {
  secrets: { name: string; value: string }
  /** Unlogged, so that counting waits for no disk. A backup leaves it out, and a restore leaves it alone. */
  rateCounts: { hash: string; used: number; endsAt: Date }
  users: { id: string; email: string; name: string; passwordHash: string | null; createdAt: Generated<Date> }
  /** `address` is the network address that signed in. */
  sessions: {
    hash: string
    userId: string
    expiresAt: Date
    address: string | null
    createdAt: Generated<Date>
  }
  workspaces: {
    id: string
    name: string
    aiEnabled: Generated<boolean>
    plan: Generated<'free' | 'pro'>
    storageQuota: number | null
  }
  memberships: { workspaceId: string; userId: string; role: WorkspaceRole }
  projects: {
    id: string
    workspaceId: string
    title: string
    /** False for an import, until someone renames the project or vouches for all of it. */
    titleTrusted: Generated<boolean>
    branchingEnabled: Generated<boolean>
    aiEnabled: Generated<boolean>
    revision: Generated<number>
    createdAt: Generated<Date>
  }
  guests: { projectId: string; userId: string; role: ProjectRole }
  invitations: {
    hash: string
    projectId: string
    role: ProjectRole | 'member' | 'admin'
    invitedBy: string
    expiresAt: Date
  }
  modelSettings: {
    userId: string
    purpose: Generated<'text' | 'image'>
    provider: Provider
    settings: Json<unknown>
    sealedKey: string | null
  }
  usage: {
    id: Generated<number>
    userId: string
    workspaceId: string
    runId: string | null
    model: string
    source: 'own' | 'credits' | 'instance'
    inputTokens: number
    outputTokens: number
    /** For a call to an image model, how many pictures came of it. */
    images: number | null
    credits: number
    createdAt: Generated<Date>
  }

  branches: {
    projectId: string
    id: string
    name: string
    forkRevision: number | null
    state: 'open' | 'merged' | 'discarded'
    epoch: string
    mergeCard: string | null
  }
  /** `data` is null where the record has been removed. */
  records: InBranch & { id: string; data: Json<StoryRecord | null>; revision: number }
  /** Main's earlier states, each valid from `revision` up to `replacedAt`, kept while a branch is forked from them. */
  recordBases: {
    projectId: string
    id: string
    data: Json<StoryRecord | null>
    revision: number
    replacedAt: number
  }
  /** `words` is the note's word count once this update is applied. */
  textUpdates: InBranch & { noteId: string; revision: number; data: Uint8Array; words: number }
  /** The bytes that asset records name by their hash. */
  assetData: { projectId: string; hash: string; mediaType: string; bytes: number; data: Uint8Array }
  /** `records` are the branch's own at `revision`, and `cards` the states that its cards were in. */
  checkpoints: InBranch & {
    id: string
    position: Generated<number>
    name: Json<string>
    revision: number
    records: Json<{ id: string; data: StoryRecord | null }[]>
    cards: Json<{ id: string; state: Exclude<Card['state'], 'expired'> }[]>
    createdAt: Generated<Date>
  }
  versions: InBranch & {
    id: string
    noteId: string
    title: string
    kind: Version['kind']
    runId: string | null
    blocks: Json<BlockJson[]>
    words: number
    bytes: number
    createdAt: Generated<Date>
  }
  cards: InBranch & {
    id: string
    position: Generated<number>
    userId: string
    runId: string | null
    step: number | null
    /** The sender and their idempotency key. */
    key: string | null
    state: Exclude<Card['state'], 'expired'>
    problem: Json<string | null>
    operations: Json<unknown[]>
    createdAt: Generated<Date>
  }
  /** What one operation did. Undoing it swaps in the inverse effects, so redo is the same act. */
  entries: {
    id: string
    cardId: string
    /** For an accepted or rejected suggestion, the card that suggested it. */
    follows: string | null
    /** Its place in the order of commits, undos and redos: by revision, then by turn. */
    revision: number
    turn: number
    summary: Json<string>
    action: string
    effects: Json<unknown[]>
    undoneWith: 'card' | 'origin' | null
  }

  chats: {
    id: string
    projectId: string
    userId: string
    title: Json<string>
    /** The release that the chat sees the story as of. */
    horizon: string | null
    /** The ids of the untrusted records that it has been given. */
    exposure: Json<string[] | null>
    updatedAt: Generated<Date>
  }
  runs: InBranch & {
    id: string
    position: Generated<number>
    /** Null once the chat is deleted. The row stays, for the ledger. */
    chatId: string | null
    userId: string
    connectionId: string | null
    /** The step of a job that it is a try at. Such a run has a chat to itself. */
    stepId: string | null
    mode: Mode
    model: string
    place: 'browser' | 'server' | 'outside'
    state: Exclude<RunState, 'interrupted'>
    error: Json<ErrorBody | null>
    /** Goes up each time the run resumes, which retires the tokens issued before. */
    attempt: Generated<number>
    steps: Generated<number>
    calls: Generated<number>
    inputTokens: Generated<number>
    outputTokens: Generated<number>
    eventCount: Generated<number>
    eventCharacters: Generated<number>
    request: Json<unknown>
    progress: Json<unknown>
    activeAt: Generated<Date>
    createdAt: Generated<Date>
  }
  runEvents: { runId: string; position: number; event: Json<RunEvent> }
  /** The records that a transcript has words of: their text if `quoted`, and otherwise only a title or fields. */
  runSources: { runId: string; recordId: string; quoted: boolean }
}

/** The database or a transaction on it. Inside a transaction use only the transaction: PGlite has one connection. */
export type Sql = Kysely<Tables>
