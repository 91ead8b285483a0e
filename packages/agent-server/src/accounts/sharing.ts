import type { Person, ProjectChange, RoleChoice, WorkspaceChange } from '@inkwarden/protocol'
import { canManage, projectRoles, workspaceRoles, type Role } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { z } from 'zod'
import type { Database } from '../db/database.js'
import type { Sql } from '../db/tables.js'
import { notFound } from '../story/parse.js'
import { accessOf, requireManager, workspaceRoleOf, type ProjectAccess } from './access.js'
import { daysFromNow, hashToken, newToken } from './credentials.js'
import { insertUser, type NewUser } from './users.js'

type GrantedRole = z.infer<typeof RoleChoice>['role']

interface Place {
  workspaceId: string
  projectId: string
  userId: string
}

export interface Invitation {
  projectTitle: string
  role: Role
  invitedBy: string
}

const invitationDays = 7
const ranks: readonly Role[] = [...projectRoles, ...workspaceRoles]

/** Who may do what in a project: roles, invitations and the AI switches. Every change is published as `access`. */
export class Sharing {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  async changeWorkspace(
    userId: string,
    workspaceId: string,
    change: z.infer<typeof WorkspaceChange>,
  ): Promise<void> {
    const { sql, bus } = this.#database
    await sql.transaction().execute(async (tx) => {
      requireManager(await workspaceRoleOf(tx, userId, workspaceId), 'change the workspace’s settings')
      if (Object.keys(change).length === 0) return
      await lockWorkspace(tx, workspaceId)
      await tx.updateTable('workspaces').set(change).where('id', '=', workspaceId).execute()
      await bus.publish(tx, { type: 'access', workspaceId })
    })
  }

  changeProject(userId: string, projectId: string, change: z.infer<typeof ProjectChange>): Promise<void> {
    return this.#manage(userId, projectId, 'change the project’s settings', async (tx, { workspaceId }) => {
      if (Object.keys(change).length === 0) return
      await tx.updateTable('projects').set(change).where('id', '=', projectId).execute()
      await this.#database.bus.publish(tx, { type: 'access', workspaceId, projectId })
    })
  }

  /** The workspace's members and the project's guests, highest role first. */
  async people(userId: string, projectId: string): Promise<(Person & { role: Role })[]> {
    const { sql } = this.#database
    const { workspaceId } = await accessOf(sql, userId, projectId)
    const columns = ['id', 'email', 'name', 'role'] as const
    const users = sql.selectFrom('users').orderBy('name')
    const members = users.innerJoin('memberships', 'userId', 'id').where('workspaceId', '=', workspaceId)
    const guests = users.innerJoin('guests', 'userId', 'id').where('projectId', '=', projectId)
    const people = [...(await members.select(columns).execute()), ...(await guests.select(columns).execute())]
    return people.sort((a, b) => ranks.indexOf(b.role) - ranks.indexOf(a.role))
  }

  /**
   * Changes the role of someone who has one; null removes them. Giving a member a project role, or none, ends their
   * membership of the workspace.
   */
  setRole(userId: string, projectId: string, personId: string, role: GrantedRole | null): Promise<void> {
    return this.#manage(userId, projectId, 'change who has access', async (tx, { workspaceId }) => {
      const present = await roleIn(tx, personId, projectId)
      if (!present) throw notFound('person')
      if (present === 'owner') {
        const remedy = 'Make someone else an admin if they should manage the workspace too.'
        throw new InkwardenError('forbidden', 'The owner’s role cannot be changed.', { remedy })
      }
      await this.#grant(tx, { workspaceId, projectId, userId: personId }, role)
    })
  }

  /** Returns the code for the link. */
  invite(userId: string, projectId: string, role: GrantedRole): Promise<string> {
    return this.#manage(userId, projectId, 'invite people', async (tx) => {
      const code = newToken()
      await tx
        .deleteFrom('invitations')
        .where('projectId', '=', projectId)
        .where('expiresAt', '<', new Date())
        .execute()
      await tx
        .insertInto('invitations')
        .values({
          hash: hashToken(code),
          projectId,
          role,
          invitedBy: userId,
          expiresAt: daysFromNow(invitationDays),
        })
        .execute()
      return code
    })
  }

  async invitation(code: string): Promise<Invitation> {
    const { projectTitle, role, invitedBy } = await openInvitation(this.#database.sql, code)
    return { projectTitle, role, invitedBy }
  }

  /** Never lowers a role. Someone who already has as much just opens the project, and the link stays good. */
  join(code: string, joiner: string | NewUser): Promise<{ userId: string; projectId: string }> {
    return this.#database.sql.transaction().execute(async (tx) => {
      await lockWorkspace(tx, (await openInvitation(tx, code)).workspaceId)
      const { workspaceId, projectId, role } = await openInvitation(tx, code)
      const userId = typeof joiner === 'string' ? joiner : (await insertUser(tx, joiner)).id
      const present = await roleIn(tx, userId, projectId)
      if (!present || ranks.indexOf(present) < ranks.indexOf(role)) {
        await tx.deleteFrom('invitations').where('hash', '=', hashToken(code)).execute()
        await this.#grant(tx, { workspaceId, projectId, userId }, role)
      }
      return { userId, projectId }
    })
  }

  /** The role is checked again under the lock, so two admins cannot each demote the other. */
  #manage<Result>(
    userId: string,
    projectId: string,
    action: string,
    work: (tx: Sql, access: ProjectAccess) => Promise<Result>,
  ): Promise<Result> {
    return this.#database.sql.transaction().execute(async (tx) => {
      const access = await accessOf(tx, userId, projectId)
      requireManager(access.role, action)
      await lockWorkspace(tx, access.workspaceId)
      requireManager((await accessOf(tx, userId, projectId)).role, action)
      return work(tx, access)
    })
  }

  /** Nobody is both a member of a workspace and a guest in it. */
  async #grant(tx: Sql, { workspaceId, projectId, userId }: Place, role: GrantedRole | null): Promise<void> {
    const projects = tx.selectFrom('projects').select('id').where('workspaceId', '=', workspaceId)
    const visits = tx.deleteFrom('guests').where('userId', '=', userId)
    await tx
      .deleteFrom('memberships')
      .where('userId', '=', userId)
      .where('workspaceId', '=', workspaceId)
      .execute()
    if (role === 'member' || role === 'admin') {
      await visits.where('projectId', 'in', projects).execute()
      await tx.insertInto('memberships').values({ workspaceId, userId, role }).execute()
    } else {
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
    await this.#database.bus.publish(tx, { type: 'access', workspaceId })
  }
}

/**
 * Takes the lock that a commit takes, on every project of the workspace. So a commit that was gated under the old
 * role or switch has finished before the change returns, and changes of access happen one at a time.
 */
async function lockWorkspace(tx: Sql, workspaceId: string): Promise<void> {
  await tx
    .selectFrom('projects')
    .select('id')
    .where('workspaceId', '=', workspaceId)
    .orderBy('id')
    .forNoKeyUpdate()
    .execute()
}

async function roleIn(sql: Sql, userId: string, projectId: string): Promise<Role | undefined> {
  try {
    return (await accessOf(sql, userId, projectId)).role
  } catch (error) {
    if (error instanceof InkwardenError && error.code === 'not_found') return undefined
    throw error
  }
}

function openInvitation(sql: Sql, code: string) {
  const gone = () =>
    new InkwardenError('not_found', 'This invitation has been used, has expired or does not exist.', {
      remedy: 'Ask for a new link.',
    })
  return sql
    .selectFrom('invitations as i')
    .innerJoin('projects as p', 'p.id', 'i.projectId')
    .innerJoin('users as u', 'u.id', 'i.invitedBy')
    .select(['i.projectId', 'i.role', 'p.workspaceId', 'p.title as projectTitle', 'u.name as invitedBy'])
    .where('i.hash', '=', hashToken(code))
    .where('i.expiresAt', '>', new Date())
    .executeTakeFirstOrThrow(gone)
}
