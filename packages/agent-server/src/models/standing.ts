import { aiRefusal } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import { accessOf } from '../accounts/access.js'
import type { Sql } from '../db/tables.js'

/** Refuses a person who may not use AI in that project or, with none named, in any project at all. */
export async function requireAi(sql: Sql, userId: string, projectId?: string): Promise<void> {
  if (projectId === undefined) return requireAiSomewhere(sql, userId)
  const refusal = aiRefusal(await accessOf(sql, userId, projectId))
  if (refusal) throw new InkwardenError(refusal.code, refusal.reason)
}

async function requireAiSomewhere(sql: Sql, userId: string): Promise<void> {
  const project = await sql
    .selectFrom('projects')
    .innerJoin('workspaces', 'workspaces.id', 'projects.workspaceId')
    .select('projects.id')
    .where('projects.aiEnabled', '=', true)
    .where('workspaces.aiEnabled', '=', true)
    .where(({ eb, or, selectFrom }) => {
      const joined = selectFrom('memberships').select('workspaceId').where('userId', '=', userId)
      const edited = selectFrom('guests')
        .select('projectId')
        .where('userId', '=', userId)
        .where('role', '=', 'editor')
      return or([eb('workspaces.id', 'in', joined), eb('projects.id', 'in', edited)])
    })
    .limit(1)
    .executeTakeFirst()
  if (!project) throw new InkwardenError('ai_off', 'AI is not turned on in any project that you can edit.')
}

export interface MemberWorkspace {
  id: string
  plan: 'free' | 'pro'
}

const workspacesOf = (sql: Sql, userId: string) =>
  sql
    .selectFrom('workspaces')
    .innerJoin('memberships', 'memberships.workspaceId', 'workspaces.id')
    .select(['workspaces.id', 'workspaces.plan'])
    .where('memberships.userId', '=', userId)

/**
 * The workspace that would supply this person with a model: the project's, unless they are only a guest there.
 * With no project, the best of their own.
 */
export function supplierOf(
  sql: Sql,
  userId: string,
  projectId?: string,
): Promise<MemberWorkspace | undefined> {
  let query = workspacesOf(sql, userId)
  if (projectId !== undefined) {
    query = query.where(
      'workspaces.id',
      '=',
      sql.selectFrom('projects').select('workspaceId').where('id', '=', projectId),
    )
  }
  return query
    .orderBy((eb) => eb('workspaces.plan', '=', 'pro'), 'desc')
    .orderBy('workspaces.id')
    .executeTakeFirst()
}

/** On what terms a workspace has the operator's models: freely on a server without plans, else for credits on Pro. */
export function termsOf(
  workspace: MemberWorkspace | undefined,
  plans: boolean,
): 'instance' | 'credits' | undefined {
  if (!workspace) return undefined
  if (!plans) return 'instance'
  return workspace.plan === 'pro' ? 'credits' : undefined
}

export function ownedWorkspace(sql: Sql, userId: string): Promise<MemberWorkspace | undefined> {
  return workspacesOf(sql, userId).where('memberships.role', '=', 'owner').executeTakeFirst()
}

export async function setPlan(sql: Sql, workspaceId: string, plan: MemberWorkspace['plan']): Promise<void> {
  await sql.updateTable('workspaces').set({ plan }).where('id', '=', workspaceId).execute()
}
