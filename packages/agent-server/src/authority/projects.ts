import { randomUUID } from 'node:crypto'
import { Label, mainBranch, Note, type ProjectState, type StoryChanges, Story } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { generateNKeysBetween } from 'fractional-indexing'
import { accessOf, requireManager } from '../accounts/access.js'
import type { Ledger } from '../ledger/ledger.js'
import { inBatches, readRecords, writeRecords } from '../ledger/record-log.js'
import { newNote } from '../story/binder.js'
import { brokenBy } from '../story/integrity.js'
import { checkId, notFound, parse } from '../story/parse.js'
import type { NoteSeed, ProjectSeed } from '../story/seed.js'
import { countWords, plainText, seedText } from '../text/index.js'
import { Reading } from './reading.js'

export interface Creation extends Pick<Note, 'trusted'> {
  origin: 'person' | 'import'
  /** Turn both switches on. */
  ai?: boolean
}

/** Whole projects: making one, and reading one. */
export class Projects {
  readonly #ledger: Ledger

  constructor(ledger: Ledger) {
    this.#ledger = ledger
  }

  /** Throws `not_found` unless the person may read the project. */
  async read(userId: string, projectId: string, branchId = mainBranch): Promise<Reading> {
    const { database, views } = this.#ledger
    const access = await accessOf(database.sql, userId, projectId)
    return new Reading(
      this.#ledger,
      access,
      await views.at(database.sql, projectId, branchId, access.revision),
    )
  }

  /** All or nothing. Returns the new project's id. */
  async create(userId: string, workspaceId: string, seed: ProjectSeed, creation: Creation): Promise<string> {
    const projectId = randomUUID()
    const revision = 1
    const title = parse(Label, seed.title)
    const branch = { projectId, id: mainBranch, forkRevision: null, epoch: randomUUID() }
    const planted = plant(seed.notes, null, creation)
    const records = planted.map(({ note }) => ({ id: note.id, data: note }))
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

    const { database } = this.#ledger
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

  async state(userId: string, projectId: string): Promise<ProjectState> {
    const { access, view } = await this.read(userId, projectId)
    return {
      id: projectId,
      workspaceId: access.workspaceId,
      title: access.title,
      access: { role: access.role, switches: access.switches },
      epoch: view.branch.epoch,
      revision: view.revision,
      records: [...view.story.records.values()],
      removed: [],
      words: wordsAfter(view, 0),
    }
  }

  async changes(userId: string, projectId: string, after: number): Promise<StoryChanges> {
    const { view } = await this.read(userId, projectId)
    const rows = await readRecords(this.#ledger.database.sql, view.branch, after)
    return {
      revision: view.revision,
      records: rows.flatMap(({ data }) => data ?? []),
      removed: rows.filter(({ data }) => !data).map(({ id }) => id),
      words: wordsAfter(view, after),
    }
  }

  /** Without the trash and without pending suggestions. */
  async contents(userId: string, projectId: string): Promise<ProjectSeed> {
    const reading = await this.read(userId, projectId)
    const top: NoteSeed[] = []
    const childrenOf = new Map<string | null, NoteSeed[]>([[null, top]])
    const notes = reading.story.binder.map(({ note }) => note)
    for await (const { note, blocks } of reading.blocksOf(notes, 'settled')) {
      const { id, parent, kind, title, synopsis, status, tags, aliases, properties } = note
      const children: NoteSeed[] = []
      const fields = { kind, title, synopsis, status, tags, aliases, properties }
      childrenOf.set(id, children).get(parent)?.push({ id, fields, blocks, children })
    }
    return { title: reading.access.title, notes: top }
  }
}

function wordsAfter({ heads }: Reading['view'], after: number): Record<string, number> {
  return Object.fromEntries(
    [...heads].filter(([, head]) => head.revision > after).map(([id, head]) => [id, head.words]),
  )
}

function plant(
  seeds: readonly NoteSeed[],
  parent: string | null,
  creation: Creation,
): { note: Note; blocks: NoteSeed['blocks'] }[] {
  const orders = generateNKeysBetween(null, null, seeds.length)
  return seeds.flatMap(({ id, fields, blocks, children }, index) => {
    const note = parse(Note, newNote(id, fields, { parent, order: orders[index] as string }, creation))
    return [{ note, blocks }, ...plant(children, id, creation)]
  })
}
