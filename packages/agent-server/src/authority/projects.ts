import { mainBranch, type ProjectState, type StoryChanges } from '@inkwarden/protocol'
import { accessOf, type ProjectAccess } from '../accounts/access.js'
import type { Address, Ledger } from '../ledger/ledger.js'
import { readSeen } from '../ledger/record-log.js'
import type { ProjectSeed } from '../story/seed.js'
import { mayEnter } from './permission.js'
import { plantProject, seedOf, type Creation } from './planting.js'
import { Reading } from './reading.js'

/** Whole projects: making one, and reading one. */
export class Projects {
  readonly #ledger: Ledger

  constructor(ledger: Ledger) {
    this.#ledger = ledger
  }

  /** Throws `not_found` unless the person may read the project, and `forbidden` unless they may open the branch. */
  async read(userId: string, projectId: string, branchId = mainBranch): Promise<Reading> {
    return this.readWith(await accessOf(this.#ledger.database.sql, userId, projectId), projectId, branchId)
  }

  at(userId: string, { projectId, branchId }: Address): Promise<Reading> {
    return this.read(userId, projectId, branchId)
  }

  /** For a caller that has just looked the access up. */
  async readWith(access: ProjectAccess, projectId: string, branchId = mainBranch): Promise<Reading> {
    const { database, views } = this.#ledger
    return new Reading(
      this.#ledger,
      mayEnter(access, branchId),
      await views.at(database.sql, projectId, branchId, access.revision),
    )
  }

  /** All or nothing. Returns the new project's id. */
  create(userId: string, workspaceId: string, seed: ProjectSeed, creation: Creation): Promise<string> {
    return plantProject(this.#ledger.database, userId, workspaceId, seed, creation)
  }

  async state(userId: string, projectId: string, branchId = mainBranch): Promise<ProjectState> {
    const { access, view } = await this.read(userId, projectId, branchId)
    return {
      id: projectId,
      workspaceId: access.workspaceId,
      title: access.title,
      access: { role: access.role, switches: access.switches },
      branchId,
      epoch: view.branch.epoch,
      revision: view.revision,
      records: [...view.story.records.values()],
      removed: [],
      words: wordsAfter(view, 0),
    }
  }

  async changes(userId: string, address: Address, after: number): Promise<StoryChanges> {
    const { view } = await this.at(userId, address)
    const rows = await readSeen(this.#ledger.database.sql, view.branch, after)
    return {
      revision: view.revision,
      records: rows.flatMap(({ data }) => data ?? []),
      removed: rows.filter(({ data }) => !data).map(({ id }) => id),
      words: wordsAfter(view, after),
    }
  }

  /** Without the trash and without pending suggestions. */
  async contents(userId: string, projectId: string): Promise<ProjectSeed> {
    return seedOf(await this.read(userId, projectId))
  }
}

function wordsAfter({ heads }: Reading['view'], after: number): Record<string, number> {
  return Object.fromEntries(
    [...heads].filter(([, head]) => head.revision > after).map(([id, head]) => [id, head.words]),
  )
}
