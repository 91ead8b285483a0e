import type { Database } from '../db/database.js'
import { checkId, notFound } from '../story/parse.js'
import { TextStore } from '../text/store.js'
import { followAnchors } from './anchors.js'
import { Draft } from './draft.js'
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
    const result = (this.#queues.get(projectId) ?? Promise.resolve()).then(() => this.#commit(address, work))
    const leave = (): void => {
      if (this.#queues.get(projectId) === turn) this.#queues.delete(projectId)
    }
    const turn = result.then(leave, leave)
    this.#queues.set(projectId, turn)
    return result
  }

  /** Resolves when the commits now in line, for one project or for all, have ended. */
  async settled(projectId?: string): Promise<void> {
    await (projectId === undefined ? Promise.all(this.#queues.values()) : this.#queues.get(projectId))
  }

  async #commit<Result>(
    { projectId, branchId }: Address,
    work: (draft: Draft) => Promise<Result>,
  ): Promise<Result> {
    const { result, draft, written } = await this.database.sql.transaction().execute(async (sql) => {
      const project = await sql
        .selectFrom('projects')
        .select('revision')
        .where('id', '=', checkId(projectId, 'project'))
        .forNoKeyUpdate()
        .executeTakeFirstOrThrow(() => notFound('project'))
      const draft = new Draft(
        sql,
        await this.views.at(sql, projectId, branchId, project.revision),
        this.texts,
      )
      const result = await work(draft)
      await followAnchors(draft)
      const written = await draft.write()
      if (written) {
        const { recordsChanged } = written
        await this.database.bus.publish(sql, {
          type: 'commit',
          projectId,
          branchId,
          revision: draft.revision,
          recordsChanged,
        })
      }
      return { result, draft, written }
    })
    if (written && draft.keepsView) this.views.keep(written.view)
    written?.reveal()
    return result
  }
}
