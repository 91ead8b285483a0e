import { randomUUID } from 'node:crypto'
import { isBranching, Label, mainBranch, type Note, type StoryRecord } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import { InkwardenError } from '@inkwarden/protocol/run'
import { accessOf, requireManager } from '../accounts/access.js'
import type { Database } from '../db/database.js'
import type { Sql } from '../db/tables.js'
import { storeAsset } from '../ledger/assets.js'
import { inBatches, readSeen, writeRecords } from '../ledger/record-log.js'
import { hasRoomFor, type Storage } from '../ledger/storage.js'
import { checkId, notFound, parse } from '../story/parse.js'
import type { ProjectSeed, WholeProject } from '../story/seed.js'
import { seenFrom } from '../text/log.js'
import { mayEnter } from './permission.js'
import type { Reading } from './reading.js'
import { grow, seedFrom } from './seeding.js'

export interface Creation extends Pick<Note, 'trusted'> {
  origin: 'person' | 'import'
  /** Turn both switches on. */
  ai?: boolean
}

/** Stores a seed as a new project, all or nothing, and returns its id. */
export async function plantProject(
  database: Database,
  userId: string,
  workspaceId: string,
  seed: ProjectSeed,
  creation: Creation,
): Promise<string> {
  return storeProject(database, userId, workspaceId, grow(seed, creation.origin), creation)
}

/** What someone brings is trusted only if they vouch for it, and cannot speak for anyone else's account. */
function asBroughtBy(userId: string, vouched: boolean, brought: StoryRecord): StoryRecord {
  const record = { ...brought, trusted: brought.trusted && vouched }
  // An archive says what it likes, and the title of a note that a person made is not marked.
  if (!vouched) record.origin = 'import'
  if (record.type === 'comment' && record.authorId !== userId) delete record.authorId
  return record
}

/** Like `plantProject`, for a project that is sound already. Once `signal` is aborted, nothing is stored. */
export async function storeProject(
  database: Database,
  userId: string,
  workspaceId: string,
  project: WholeProject,
  { trusted, ai = false, signal }: Omit<Creation, 'origin'> & { signal?: AbortSignal },
): Promise<string> {
  const projectId = randomUUID()
  const revision = 1
  const title = parse(Label, project.title)
  const branch = { projectId, id: mainBranch, forkRevision: null, epoch: randomUUID() }
  const records = project.records.map((record) => ({
    id: record.id,
    data: asBroughtBy(userId, trusted, record),
  }))
  const texts = project.texts.map((text) => ({ ...text, projectId, branchId: mainBranch, revision }))

  await database.sql.transaction().execute(async (sql) => {
    const { role, aiEnabled, storageQuota } = await sql
      .selectFrom('memberships')
      .innerJoin('workspaces', 'workspaces.id', 'memberships.workspaceId')
      .select(['role', 'aiEnabled', 'storageQuota'])
      .where((row) => row.and({ userId, workspaceId: checkId(workspaceId, 'workspace') }))
      .executeTakeFirstOrThrow(() => notFound('workspace'))
    if (ai) requireManager(role, 'turn AI on')
    if (ai && !aiEnabled) {
      await sql.updateTable('workspaces').set({ aiEnabled: true }).where('id', '=', workspaceId).execute()
      await database.bus.publish(sql, { type: 'access', workspaceId })
    }
    const branchingEnabled = project.records.some(isBranching)
    await sql
      .insertInto('projects')
      .values({
        id: projectId,
        workspaceId,
        title,
        titleTrusted: trusted,
        revision,
        aiEnabled: ai,
        branchingEnabled,
      })
      .execute()
    await sql
      .insertInto('branches')
      .values({ ...branch, name: mainBranch, state: 'open' })
      .execute()
    await writeRecords(sql, branch, revision, records, 0)
    for (const batch of inBatches(texts, 50)) await sql.insertInto('textUpdates').values(batch).execute()
    const storage = { workspaceId, storageQuota }
    await storeVersions(sql, projectId, storage, project.versions)
    for (const { data } of project.assets) await storeAsset(sql, projectId, storage, data)
    signal?.throwIfAborted()
  })
  return projectId
}

async function storeVersions(
  sql: Sql,
  projectId: string,
  storage: Storage,
  versions: WholeProject['versions'],
): Promise<void> {
  for (const batch of inBatches(versions, 50)) {
    const rows = batch.map(({ createdAt, ...version }) => {
      const blocks = JSON.stringify(version.blocks)
      const place = { id: randomUUID(), projectId, branchId: mainBranch }
      return {
        ...version,
        ...place,
        blocks,
        bytes: Buffer.byteLength(blocks),
        createdAt: new Date(createdAt),
      }
    })
    if (
      !(await hasRoomFor(
        sql,
        storage,
        rows.reduce((sum, { bytes }) => sum + bytes, 0),
      ))
    ) {
      throw new InkwardenError('storage_full', 'The workspace has no room for this project’s versions.')
    }
    await sql.insertInto('versions').values(rows).execute()
  }
}

/** Main or a branch at one moment, for anyone who may read it. Versions and assets are read only if `complete`. */
export function readProject(
  database: Database,
  userId: string,
  projectId: string,
  complete: boolean,
  branchId = mainBranch,
): Promise<WholeProject> {
  const snapshot = database.sql.transaction().setIsolationLevel('repeatable read')
  return snapshot.execute(async (sql) => {
    const { title } = mayEnter(await accessOf(sql, userId, projectId), branchId)
    const branch = await sql
      .selectFrom('branches')
      .select(['projectId', 'id', 'forkRevision', 'epoch'])
      .where((row) => row.and({ projectId, id: branchId, state: 'open' }))
      .executeTakeFirstOrThrow(() => notFound('branch'))
    const rows = (await readSeen(sql, branch, 0)).sort((a, b) => (a.id < b.id ? -1 : 1))
    const records = rows.flatMap(({ data }) => data ?? [])
    // Rows of text and versions may outlive a note that was emptied from the trash.
    const named = new Set(records.map((record) => (record.type === 'asset' ? record.hash : record.id)))
    const texts = await sql
      .selectFrom('textUpdates')
      .select(['noteId', 'data', 'words'])
      .where((row) => seenFrom(row, branch))
      .orderBy('revision')
      .execute()
    const project = { title, records, texts: texts.filter(({ noteId }) => named.has(noteId)) }
    if (!complete) return { ...project, versions: [], assets: [] }

    const versions = await sql
      .selectFrom('versions')
      .select(['noteId', 'title', 'kind', 'words', 'createdAt', 'blocks'])
      .where('projectId', '=', projectId)
      .where('branchId', 'in', [mainBranch, branchId])
      .orderBy('createdAt')
      .execute()
    const assets = await sql
      .selectFrom('assetData')
      .select(['hash', 'data'])
      .where('projectId', '=', projectId)
      .orderBy('hash')
      .execute()
    return {
      ...project,
      versions: versions
        .filter(({ noteId }) => named.has(noteId))
        .map((version) => ({ ...version, createdAt: version.createdAt.toISOString() })),
      assets: assets.filter(({ hash }) => named.has(hash)),
    }
  })
}

/** Without the trash and without pending suggestions. */
export async function seedOf(reading: Reading): Promise<ProjectSeed> {
  const texts = new Map<string, BlockJson[]>()
  const notes = reading.story.binder.map(({ note }) => note)
  for await (const { note, blocks } of reading.blocksOf(notes, 'settled')) texts.set(note.id, blocks)
  return seedFrom(reading.access.title, reading.story, (id) => texts.get(id) ?? [])
}
