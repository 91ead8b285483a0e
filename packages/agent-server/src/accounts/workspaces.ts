import type { Member, MemberChoice, WorkspaceChange } from '@inkwarden/protocol'
import type { z } from 'zod'
import type { Database } from '../db/database.js'
import { checkId, notFound } from '../story/parse.js'
import { workspaceRoleOf } from './access.js'
import { grant, manageWorkspace, rankOf } from './roles.js'

/** A workspace's settings and members. Every change is published as `access`. */
export class Workspaces {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** For its members only. They come highest role first. */
  async get(
    userId: string,
    workspaceId: string,
  ): Promise<{ name: string; aiEnabled: boolean; storageQuota: number | null; members: Member[] }> {
    const { sql } = this.#database
    await workspaceRoleOf(sql, userId, workspaceId)
    const workspace = await sql
      .selectFrom('workspaces')
      .select(['name', 'aiEnabled', 'storageQuota'])
      .where('id', '=', workspaceId)
      .executeTakeFirstOrThrow()
    const members = await sql
      .selectFrom('users')
      .innerJoin('memberships', 'userId', 'id')
      .select(['id', 'email', 'name', 'role'])
      .where('workspaceId', '=', workspaceId)
      .orderBy('name')
      .execute()
    return { ...workspace, members: members.sort((a, b) => rankOf(b.role) - rankOf(a.role)) }
  }

  change(userId: string, workspaceId: string, change: z.infer<typeof WorkspaceChange>): Promise<void> {
    const { sql, bus } = this.#database
    return manageWorkspace(sql, { userId, workspaceId }, 'change the workspace’s settings', async (tx) => {
      if (Object.keys(change).length === 0) return
      await tx.updateTable('workspaces').set(change).where('id', '=', workspaceId).execute()
      await bus.publish(tx, { type: 'access', workspaceId })
    })
  }

  /** Changes a member's role; null removes them. */
  setRole(
    userId: string,
    workspaceId: string,
    personId: string,
    role: z.infer<typeof MemberChoice>['role'] | null,
  ): Promise<void> {
    const { sql, bus } = this.#database
    return manageWorkspace(sql, { userId, workspaceId }, 'change who has access', async (tx) => {
      await tx
        .selectFrom('memberships')
        .select('role')
        .where((row) => row.and({ workspaceId, userId: checkId(personId, 'person') }))
        .executeTakeFirstOrThrow(() => notFound('person'))
      await grant(tx, bus, { workspaceId, userId: personId }, role)
    })
  }

  /** For the operator. In bytes; null is no limit. What is over a new quota stays. */
  async setQuota(workspaceId: string, storageQuota: number | null): Promise<void> {
    const { sql, bus } = this.#database
    await sql.updateTable('workspaces').set({ storageQuota }).where('id', '=', workspaceId).execute()
    await bus.publish(sql, { type: 'access', workspaceId })
  }
}
