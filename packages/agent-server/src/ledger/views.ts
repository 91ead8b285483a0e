import { Story } from '@inkwarden/protocol'
import { LRUCache } from 'lru-cache'
import type { Sql } from '../db/tables.js'
import { notFound } from '../story/parse.js'
import { readHeads, type Branch, type TextHead } from '../text/log.js'
import { readBase, readRecords } from './record-log.js'

/** A branch of a project as the rules see it. It holds every commit up to `revision`, and perhaps a few later. */
export interface View {
  branch: Branch
  revision: number
  story: Story
  /** By note id. A head stays the same object until that text changes, so it can key a cache. */
  heads: ReadonlyMap<string, TextHead>
  /** The newest revision that an open branch is forked from, or 0. */
  pinned: number
}

/** The views in use in this process. Asking for one at the project's present revision keeps it current. */
export class Views {
  readonly #latest = new LRUCache<string, View>({ max: 300 })

  async at(sql: Sql, projectId: string, branchId: string, revision: number): Promise<View> {
    const known = this.#latest.get(`${projectId}/${branchId}`)
    if (known && known.revision >= revision) return known

    const open = await sql
      .selectFrom('branches')
      .select(['projectId', 'id', 'forkRevision', 'epoch'])
      .where('projectId', '=', projectId)
      .where('state', '=', 'open')
      .execute()
    const branch = open.find(({ id }) => id === branchId)
    if (!branch) throw notFound('branch')

    const from = known?.branch.epoch === branch.epoch ? known : await beginning(sql, branch)
    const records = await readRecords(sql, branch, from.revision)
    const heads = new Map(from.heads)
    for (const { noteId, ...head } of await readHeads(sql, branch, from.revision)) heads.set(noteId, head)
    const story = records.length > 0 ? from.story.with(records) : from.story
    const pinned = Math.max(...open.map(({ forkRevision }) => forkRevision ?? 0))
    return this.keep({ branch, revision, story, heads, pinned })
  }

  keep(view: View): View {
    const key = `${view.branch.projectId}/${view.branch.id}`
    if ((this.#latest.peek(key)?.revision ?? -1) < view.revision) this.#latest.set(key, view)
    return view
  }
}

async function beginning(sql: Sql, branch: Branch): Promise<Pick<View, 'revision' | 'story' | 'heads'>> {
  const base = branch.forkRevision === null ? [] : await readBase(sql, branch.projectId, branch.forkRevision)
  return { revision: 0, story: new Story().with(base), heads: new Map() }
}
