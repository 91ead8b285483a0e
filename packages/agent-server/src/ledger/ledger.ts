import { mainBranch } from '@inkwarden/protocol'
import { sql as raw } from 'kysely'
import type { BusMessage } from '../db/bus.js'
import type { Database } from '../db/database.js'
import type { Sql } from '../db/tables.js'
import { checkId, notFound } from '../story/parse.js'
import { TextStore } from '../text/store.js'
import { followAnchors } from './anchors.js'
import { Draft, type Written } from './draft.js'
import { inBatches } from './record-log.js'
import { Views } from './views.js'

export interface Address {
  projectId: string
  branchId: string
}

/** The one way that records and text change. */
export class Ledger {
  readonly database: Database
  readonly views = new Views()
  readonly texts = new TextStore()
  /** The last commit in line for each project. Queueing here keeps waiting commits from holding connections. */
  readonly #queues = new Map<string, Promise<unknown>>()

  constructor(database: Database) {
    this.database = database
  }

  /**
   * Runs `work` with the project locked, then stores what it drafted under the next revision. If `work` throws,
   * nothing is stored. Nothing is seen by anyone, in any process, until it is durable.
   */
  commit<Result>(address: Address, work: (draft: Draft) => Promise<Result>): Promise<Result> {
    const { projectId } = address
    const previous = this.#queues.get(projectId) ?? Promise.resolve()
    return this.#inLine(
      [projectId],
      previous.then(() => this.#commit(address, work)),
    )
  }

  /**
   * Commits to several projects in one transaction, without waiting for any: one that is locked is left out. `work`
   * is given a draft of each of the others, and returns those to store. Returns the ids of their projects.
   */
  async commitTogether(
    addresses: readonly Address[],
    work: (sql: Sql, drafts: Draft[]) => Promise<Draft[]>,
  ): Promise<string[]> {
    const free = addresses.filter(({ projectId }) => !this.#queues.has(projectId))
    if (free.length === 0) return []
    const branches = new Map(free.map(({ projectId, branchId }) => [projectId, branchId]))
    const ids = [...branches.keys()]
    const storing = this.#transact(async (sql) => {
      const drafts: Draft[] = []
      for (const { id, revision } of await lockProjects(sql, ids).skipLocked().execute())
        drafts.push(await this.#draft(sql, { projectId: id, branchId: branches.get(id)! }, revision))
      const kept = await work(sql, drafts)
      return { drafts: kept, result: kept.map(({ base }) => base.branch.projectId) }
    })
    return this.#inLine(ids, storing)
  }

  /** Resolves when the commits now in line, for one project or for all, have ended. */
  async settled(projectId?: string): Promise<void> {
    await (projectId === undefined ? Promise.all(this.#queues.values()) : this.#queues.get(projectId))
  }

  /** Makes this the last commit in line for these projects. */
  #inLine<Result>(projectIds: readonly string[], commit: Promise<Result>): Promise<Result> {
    const leave = (): void => {
      for (const id of projectIds) if (this.#queues.get(id) === turn) this.#queues.delete(id)
    }
    const turn = commit.then(leave, leave)
    for (const id of projectIds) this.#queues.set(id, turn)
    return commit
  }

  #commit<Result>(address: Address, work: (draft: Draft) => Promise<Result>): Promise<Result> {
    return this.#transact(async (sql) => {
      const ids = [checkId(address.projectId, 'project')]
      const { revision } = await lockProjects(sql, ids).executeTakeFirstOrThrow(() => notFound('project'))
      const draft = await this.#draft(sql, address, revision)
      return { drafts: [draft], result: await work(draft) }
    })
  }

  async #draft(sql: Sql, { projectId, branchId }: Address, revision: number): Promise<Draft> {
    const view = await this.views.at(sql, projectId, branchId, revision)
    return new Draft(sql, view, this.texts, this.database.bus)
  }

  async #transact<Result>(work: (sql: Sql) => Promise<{ drafts: Draft[]; result: Result }>): Promise<Result> {
    const written: Written[] = []
    const result = await this.database.sql.transaction().execute(async (sql) => {
      const { drafts, result } = await work(sql)
      for (const draft of drafts) {
        await followAnchors(draft)
        const changes = await draft.write()
        if (changes) written.push(changes)
      }
      if (written.length > 0) {
        await storeRevisions(sql, written)
        await this.database.bus.publish(sql, ...written.map(newsOf))
      }
      return result
    })
    for (const { view, keepsView, reveal } of written) {
      if (keepsView) this.views.keep(view)
      reveal()
    }
    return result
  }
}

const lockProjects = (sql: Sql, ids: readonly string[]) =>
  sql.selectFrom('projects').select(['id', 'revision']).where('id', 'in', ids).forNoKeyUpdate()

async function storeRevisions(sql: Sql, written: readonly Written[]): Promise<void> {
  for (const rows of inBatches(written.flatMap(({ textRows }) => textRows)))
    await sql.insertInto('textUpdates').values(rows).execute()
  const ids = written.map(({ view }) => view.branch.projectId)
  const revisions = written.map(({ view }) => view.revision)
  await raw`update projects set revision = next.revision
    from unnest(${ids}::uuid[], ${revisions}::integer[]) as next (id, revision)
    where projects.id = next.id`.execute(sql)
}

/** More would not fit in a message. */
const mostCounted = 200

function newsOf({ view: { branch, revision }, keepsView, recordsChanged, textRows }: Written): BusMessage {
  const counted = branch.id === mainBranch && keepsView && !recordsChanged && textRows.length <= mostCounted
  const words = counted ? Object.fromEntries(textRows.map((row) => [row.noteId, row.words])) : undefined
  return { type: 'commit', projectId: branch.projectId, branchId: branch.id, revision, recordsChanged, words }
}
