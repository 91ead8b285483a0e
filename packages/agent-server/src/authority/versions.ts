import { mainBranch, type StoryRoutes, type Version } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { accessOf } from '../accounts/access.js'
import type { Draft } from '../ledger/draft.js'
import type { Address, Ledger } from '../ledger/ledger.js'
import type { Storage } from '../ledger/storage.js'
import { saveVersion } from '../ledger/versions.js'
import { checkId, notFound } from '../story/parse.js'
import { readBlocks } from '../text/index.js'
import { commitFor, mayEdit } from './permission.js'
import type { Projects } from './projects.js'

const automaticMilliseconds = 10 * 60_000
const columns = ['id', 'title', 'kind', 'words', 'createdAt'] as const

/** Before typing lands, saves the note as it was, unless it has a recent version. A full quota never blocks typing. */
export async function keepAutomaticVersion(draft: Draft, storage: Storage, noteId: string): Promise<void> {
  const text = await draft.committed(noteId)
  const due = (): boolean => Date.now() - text.versionedAt >= automaticMilliseconds
  if (!due() || !draft.base.heads.get(noteId)?.words) return
  const latest = await draft.sql
    .selectFrom('versions')
    .select('createdAt')
    .where((row) =>
      row.and({ projectId: draft.base.branch.projectId, branchId: draft.base.branch.id, noteId }),
    )
    .orderBy('createdAt', 'desc')
    .limit(1)
    .executeTakeFirst()
  text.versionedAt = latest?.createdAt.getTime() ?? 0
  if (!due()) return
  text.versionedAt = Date.now()
  await saveVersion(draft, storage, {
    noteId,
    kind: 'automatic',
    title: 'Automatic',
    blocks: readBlocks(text.doc, 'settled'),
  })
}

/** Saved copies of a note's text. Restoring one is the command `text.restore`. */
export class Versions {
  readonly #ledger: Ledger
  readonly #projects: Projects

  constructor(ledger: Ledger, projects: Projects) {
    this.#ledger = ledger
    this.#projects = projects
  }

  /** Newest first. A branch has main's as well as its own. */
  async list(userId: string, address: Address, noteId: string): Promise<Version[]> {
    const { projectId, branchId } = address
    const { id } = (await this.#projects.at(userId, address)).story.note(noteId)
    const rows = await this.#ledger.database.sql
      .selectFrom('versions')
      .select(columns)
      .where((row) => row.and({ projectId, noteId: id }))
      .where('branchId', 'in', [mainBranch, branchId])
      .orderBy('createdAt', 'desc')
      .execute()
    return rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() }))
  }

  async get(
    userId: string,
    address: Address,
    id: string,
  ): Promise<StoryRoutes['GET /api/projects/:project/versions/:version']['reply']> {
    const { projectId, branchId } = address
    const reading = await this.#projects.at(userId, address)
    const { noteId, createdAt, ...version } = await this.#ledger.database.sql
      .selectFrom('versions')
      .select([...columns, 'blocks', 'noteId'])
      .where((row) => row.and({ projectId, id: checkId(id, 'version') }))
      .where('branchId', 'in', [mainBranch, branchId])
      .executeTakeFirstOrThrow(() => notFound('version'))
    return {
      ...version,
      createdAt: createdAt.toISOString(),
      present: await reading.blocks(noteId, 'settled'),
    }
  }

  name(userId: string, address: Address, noteId: string, title: string): Promise<Version> {
    return commitFor(this.#ledger, userId, address, async (draft) => {
      const access = mayEdit(await accessOf(draft.sql, userId, address.projectId))
      const { doc } = await draft.committed(draft.story.note(noteId).id)
      const version = await saveVersion(draft, access, {
        noteId,
        kind: 'named',
        title,
        blocks: readBlocks(doc, 'settled'),
      })
      if (!version) throw new InkwardenError('storage_full', 'The workspace has no room for another version.')
      return version
    })
  }

  async remove(userId: string, { projectId, branchId }: Address, id: string): Promise<void> {
    const { sql } = this.#ledger.database
    mayEdit(await accessOf(sql, userId, projectId))
    await sql
      .deleteFrom('versions')
      .where((row) => row.and({ projectId, branchId, id: checkId(id, 'version') }))
      .returning('id')
      .executeTakeFirstOrThrow(() =>
        branchId === mainBranch
          ? notFound('version')
          : new InkwardenError('not_found', 'This version was not saved on this branch.', {
              remedy: 'Go back to main to delete it.',
            }),
      )
  }
}
