import { randomUUID } from 'node:crypto'
import { Label, mainBranch, Note, NoteFields, plainTypes, Story, StoryRecord } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { generateNKeysBetween } from 'fractional-indexing'
import { z } from 'zod'
import { requireManager } from '../accounts/access.js'
import type { Database } from '../db/database.js'
import { inBatches, writeRecords } from '../ledger/record-log.js'
import { newNote } from '../story/binder.js'
import { brokenBy } from '../story/integrity.js'
import { checkId, notFound, parse } from '../story/parse.js'
import type { NoteSeed, ProjectSeed } from '../story/seed.js'
import { countWords, plainText, seedText } from '../text/index.js'
import type { Reading } from './reading.js'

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
  const projectId = randomUUID()
  const revision = 1
  const title = parse(Label, seed.title)
  const branch = { projectId, id: mainBranch, forkRevision: null, epoch: randomUUID() }
  const planted = plant(seed.notes, null, creation)
  const others = (seed.records ?? []).map((record) =>
    parse(StoryRecord, { ...record, trusted: record.trusted && creation.trusted }),
  )
  const records = [...planted.map(({ note }) => note), ...others].map((data) => ({ id: data.id, data }))
  const broken = brokenBy(
    new Story().with(records),
    records.map(({ id }) => id),
  )
  if (broken) throw new InkwardenError('invalid_change', broken)
  const texts = planted
    .filter(({ blocks }) => blocks.length > 0)
    .map(({ note, blocks }) => ({
      projectId,
      branchId: mainBranch,
      noteId: note.id,
      revision,
      data: seedText(blocks),
      words: countWords(plainText(blocks)),
    }))

  await database.sql.transaction().execute(async (sql) => {
    const { role, aiEnabled } = await sql
      .selectFrom('memberships')
      .innerJoin('workspaces', 'workspaces.id', 'memberships.workspaceId')
      .select(['role', 'aiEnabled'])
      .where((row) => row.and({ userId, workspaceId: checkId(workspaceId, 'workspace') }))
      .executeTakeFirstOrThrow(() => notFound('workspace'))
    if (creation.ai) requireManager(role, 'turn AI on')
    if (creation.ai && !aiEnabled) {
      await sql.updateTable('workspaces').set({ aiEnabled: true }).where('id', '=', workspaceId).execute()
      await database.bus.publish(sql, { type: 'access', workspaceId })
    }
    await sql
      .insertInto('projects')
      .values({ id: projectId, workspaceId, title, revision, aiEnabled: creation.ai ?? false })
      .execute()
    await sql
      .insertInto('branches')
      .values({ ...branch, name: mainBranch, state: 'open' })
      .execute()
    await writeRecords(sql, branch, revision, records, 0)
    for (const batch of inBatches(texts, 50)) await sql.insertInto('textUpdates').values(batch).execute()
  })
  return projectId
}

/** Without the trash and without pending suggestions. */
export async function seedOf(reading: Reading): Promise<ProjectSeed> {
  const top: NoteSeed[] = []
  const childrenOf = new Map<string | null, NoteSeed[]>([[null, top]])
  const notes = reading.story.binder.map(({ note }) => note)
  for await (const { note, blocks } of reading.blocksOf(notes, 'settled')) {
    const { id, parent, canon } = note
    const children: NoteSeed[] = []
    const fields = z.object(NoteFields.shape).parse(note)
    childrenOf.set(id, children).get(parent)?.push({ id, fields, canon, blocks, children })
  }
  const records = [...plainTypes, 'comment' as const].flatMap((type): readonly StoryRecord[] =>
    reading.story.all(type),
  )
  return { title: reading.access.title, notes: top, records }
}

function plant(
  seeds: readonly NoteSeed[],
  parent: string | null,
  creation: Creation,
): { note: Note; blocks: NoteSeed['blocks'] }[] {
  const orders = generateNKeysBetween(null, null, seeds.length)
  return seeds.flatMap(({ id, fields, canon = 'draft', blocks, children }, index) => {
    const note = parse(Note, {
      ...newNote(id, fields, { parent, order: orders[index] as string }, creation),
      canon,
    })
    return [{ note, blocks }, ...plant(children, id, creation)]
  })
}
