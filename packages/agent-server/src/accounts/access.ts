import { canManage, type Access, type ProjectRole, type WorkspaceRole } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw, type SelectQueryBuilder } from 'kysely'
import { jsonBuildObject } from 'kysely/helpers/postgres'
import type { Sql, Tables } from '../db/tables.js'
import { checkId, notFound } from '../story/parse.js'

export interface ProjectAccess extends Access {
  workspaceId: string
  title: string
  titleTrusted: boolean
  revision: number
  personName: string
  /** They have a project role and no membership. */
  guest: boolean
  storageQuota: number | null
}

/** A person's roles in a project, as the database has them. */
interface Standing extends Omit<ProjectAccess, 'role' | 'guest'> {
  memberRole: WorkspaceRole | null
  guestRole: ProjectRole | null
}

type Standings = SelectQueryBuilder<
  Tables & { p: Tables['projects']; u: Tables['users'] },
  'p' | 'u',
  { standing: Standing }
>

/** Every person `u` in every project `p`, to be narrowed by the caller. */
export function standings(sql: Sql): Standings {
  return sql
    .selectFrom('projects as p')
    .innerJoin('users as u', (join) => join.onTrue())
    .select(({ selectFrom, ref }) => {
      const workspace = selectFrom('workspaces as w').whereRef('w.id', '=', 'p.workspaceId')
      return jsonBuildObject({
        workspaceId: ref('p.workspaceId'),
        title: ref('p.title'),
        titleTrusted: ref('p.titleTrusted'),
        revision: ref('p.revision'),
        personName: ref('u.name'),
        storageQuota: workspace.select('w.storageQuota'),
        switches: jsonBuildObject({
          workspace: workspace.select('w.aiEnabled'),
          project: ref('p.aiEnabled'),
          branching: ref('p.branchingEnabled'),
        }),
        memberRole: selectFrom('memberships as m')
          .select('m.role')
          .whereRef('m.workspaceId', '=', 'p.workspaceId')
          .whereRef('m.userId', '=', 'u.id'),
        guestRole: selectFrom('guests as g')
          .select('g.role')
          .whereRef('g.projectId', '=', 'p.id')
          .whereRef('g.userId', '=', 'u.id'),
      })
        .$castTo<Standing>()
        .as('standing')
    })
}

/** Gives nothing if the person has no role in the project. */
export function accessFrom({ memberRole, guestRole, ...project }: Standing): ProjectAccess | undefined {
  const role = memberRole ?? guestRole
  return role ? { ...project, role, guest: !memberRole } : undefined
}

/** Where a person stands in a project now. Throws `not_found` if they have no role in it. */
export async function accessOf(sql: Sql, userId: string, projectId: string): Promise<ProjectAccess> {
  const row = await standings(sql)
    .where('u.id', '=', checkId(userId, 'person'))
    .where('p.id', '=', checkId(projectId, 'project'))
    .executeTakeFirst()
  const access = row && accessFrom(row.standing)
  if (!access) throw notFound('project')
  return access
}

export type AccessLookup = (userId: string, projectId: string) => ProjectAccess

/** `accessOf` for many people and projects, in one query. */
export async function accessOfMany(
  sql: Sql,
  asked: readonly { userId: string; address: { projectId: string } }[],
): Promise<AccessLookup> {
  const users = asked.map(({ userId }) => userId)
  const projects = asked.map(({ address }) => address.projectId)
  const rows = await standings(sql)
    .select(['u.id as userId', 'p.id as projectId'])
    .where(raw<boolean>`(u.id, p.id) in (select * from unnest(${users}::uuid[], ${projects}::uuid[]))`)
    .execute()
  const found = new Map(rows.map((row) => [row.userId + row.projectId, accessFrom(row.standing)]))
  return (userId, projectId) => {
    const access = found.get(userId + projectId)
    if (!access) throw notFound('project')
    return access
  }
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
