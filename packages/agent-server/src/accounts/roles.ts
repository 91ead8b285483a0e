import type { RoleChoice } from '@inkwarden/protocol'
import { canManage, projectRoles, workspaceRoles, type Role } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { z } from 'zod'
import type { Bus } from '../db/bus.js'
import type { Sql } from '../db/tables.js'
import { accessOf, requireManager, workspaceRoleOf, type ProjectAccess } from './access.js'

export type GrantedRole = z.infer<typeof RoleChoice>['role']

interface Place {
  workspaceId: string
  /** Needed for a project role. */
  projectId?: string
  userId: string
}

const ranks: readonly Role[] = [...projectRoles, ...workspaceRoles]

export function rankOf(role: Role): number {
  return ranks.indexOf(role)
}

/**
 * Takes the lock that a commit takes, on every project of the workspace. So a commit that was gated under the old
 * role or switch has finished before the change returns, and changes of access happen one at a time.
 */
export async function lockWorkspace(tx: Sql, workspaceId: string): Promise<void> {
  await tx.selectFrom('workspaces').select('id').where('id', '=', workspaceId).forNoKeyUpdate().execute()
  await tx
    .selectFrom('projects')
    .select('id')
    .where('workspaceId', '=', workspaceId)
    .orderBy('id')
    .forNoKeyUpdate()
    .execute()
}

/** Runs `work` for a manager. The role is checked again under the lock, so two admins cannot each demote the other. */
export function manageProject<Result>(
  sql: Sql,
  { userId, projectId }: { userId: string; projectId: string },
  action: string,
  work: (tx: Sql, access: ProjectAccess) => Promise<Result>,
): Promise<Result> {
  return sql.transaction().execute(async (tx) => {
    const access = await accessOf(tx, userId, projectId)
    requireManager(access.role, action)
    await lockWorkspace(tx, access.workspaceId)
    requireManager((await accessOf(tx, userId, projectId)).role, action)
    return work(tx, access)
  })
}

export function manageWorkspace(
  sql: Sql,
  { userId, workspaceId }: Place,
  action: string,
  work: (tx: Sql) => Promise<void>,
): Promise<void> {
  return sql.transaction().execute(async (tx) => {
    requireManager(await workspaceRoleOf(tx, userId, workspaceId), action)
    await lockWorkspace(tx, workspaceId)
    requireManager(await workspaceRoleOf(tx, userId, workspaceId), action)
    await work(tx)
  })
}

export async function roleIn(sql: Sql, userId: string, projectId: string): Promise<Role | undefined> {
  try {
    return (await accessOf(sql, userId, projectId)).role
  } catch (error) {
    if (error instanceof InkwardenError && error.code === 'not_found') return undefined
    throw error
  }
}

/** Null removes them. Nobody is both a member of a workspace and a guest in it. */
export async function grant(
  tx: Sql,
  bus: Bus,
  { workspaceId, projectId, userId }: Place,
  role: GrantedRole | null,
): Promise<void> {
  const projects = tx.selectFrom('projects').select('id').where('workspaceId', '=', workspaceId)
  const visits = tx.deleteFrom('guests').where('userId', '=', userId)
  const ended = await tx
    .deleteFrom('memberships')
    .where((row) => row.and({ userId, workspaceId }))
    .returning('role')
    .executeTakeFirst()
  if (ended?.role === 'owner') {
    const remedy = 'Make someone else an admin if they should manage the workspace too.'
    throw new InkwardenError('forbidden', 'The owner’s role cannot be changed.', { remedy })
  }
  if (role === 'member' || role === 'admin') {
    await visits.where('projectId', 'in', projects).execute()
    await tx.insertInto('memberships').values({ workspaceId, userId, role }).execute()
  } else if (projectId) {
    await visits.where('projectId', '=', projectId).execute()
    if (role) await tx.insertInto('guests').values({ projectId, userId, role }).execute()
  }
  // Otherwise a demoted admin could come back through a link that they had made.
  if (!role || !canManage(role)) {
    await tx
      .deleteFrom('invitations')
      .where('invitedBy', '=', userId)
      .where('projectId', 'in', projects)
      .execute()
  }
  // It concerns everyone in the workspace, since each can see who has access.
  await bus.publish(tx, { type: 'access', workspaceId })
}
