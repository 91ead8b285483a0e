import { canManage, type Access, type WorkspaceRole } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Sql } from '../db/tables.js'
import { checkId, notFound } from '../story/parse.js'

export interface ProjectAccess extends Access {
  workspaceId: string
  title: string
  revision: number
  personName: string
  /** They have a project role and no membership. */
  guest: boolean
  storageQuota: number | null
}

/** Where a person stands in a project now. Throws `not_found` if they have no role in it. */
export async function accessOf(sql: Sql, userId: string, projectId: string): Promise<ProjectAccess> {
  const row = await sql
    .selectFrom('projects as p')
    .innerJoin('workspaces as w', 'w.id', 'p.workspaceId')
    .innerJoin('users as u', (join) => join.on('u.id', '=', checkId(userId, 'person')))
    .leftJoin('memberships as m', (join) =>
      join.onRef('m.workspaceId', '=', 'w.id').onRef('m.userId', '=', 'u.id'),
    )
    .leftJoin('guests as g', (join) => join.onRef('g.projectId', '=', 'p.id').onRef('g.userId', '=', 'u.id'))
    .select(['p.workspaceId', 'p.title', 'p.revision', 'w.storageQuota', 'u.name as personName'])
    .select([
      'm.role as memberRole',
      'g.role as guestRole',
      'w.aiEnabled as workspaceAi',
      'p.aiEnabled as projectAi',
    ])
    .where('p.id', '=', checkId(projectId, 'project'))
    .executeTakeFirst()
  const role = row?.memberRole ?? row?.guestRole
  if (!row || !role) throw notFound('project')
  const { memberRole, guestRole, workspaceAi, projectAi, ...project } = row
  return { ...project, role, guest: !memberRole, switches: { workspace: workspaceAi, project: projectAi } }
}

/** Throws `not_found` if they are not a member. */
export async function workspaceRoleOf(sql: Sql, userId: string, workspaceId: string): Promise<WorkspaceRole> {
  const { role } = await sql
    .selectFrom('memberships')
    .select('role')
    .where('userId', '=', userId)
    .where('workspaceId', '=', checkId(workspaceId, 'workspace'))
    .executeTakeFirstOrThrow(() => notFound('workspace'))
  return role
}

/** Throws `forbidden` unless the role may manage. `action` completes "Only an owner or admin can …". */
export function requireManager(role: Access['role'], action: string): void {
  if (!canManage(role)) throw new InkwardenError('forbidden', `Only an owner or admin can ${action}.`)
}
