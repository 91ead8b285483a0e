import type { OpenInvitation, Person, ProjectChange } from '@inkwarden/protocol'
import type { Role } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { z } from 'zod'
import type { Database } from '../db/database.js'
import type { Sql } from '../db/tables.js'
import { notFound } from '../story/parse.js'
import { accessOf, requireManager } from './access.js'
import { daysFromNow, hashToken, newToken } from './credentials.js'
import { grant, lockWorkspace, manageProject, rankOf, roleIn, type GrantedRole } from './roles.js'
import { insertUser, type NewUser } from './users.js'

export interface Invitation {
  projectTitle: string
  role: Role
  invitedBy: string
}

const invitationDays = 7

/** Who may do what in a project: roles, invitations and its switches. Every change of access is published as `access`. */
export class Sharing {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  changeProject(userId: string, projectId: string, change: z.infer<typeof ProjectChange>): Promise<void> {
    return manageProject(
      this.#database.sql,
      { userId, projectId },
      'change the project’s settings',
      async (tx, { workspaceId }) => {
        if (Object.keys(change).length === 0) return
        const titleTrusted = change.title === undefined ? undefined : true
        await tx
          .updateTable('projects')
          .set({ ...change, titleTrusted })
          .where('id', '=', projectId)
          .execute()
        await this.#database.bus.publish(tx, { type: 'access', workspaceId, projectId })
      },
    )
  }

  /** Everything in the project goes with it. Its usage stays in each person's history. */
  deleteProject(userId: string, projectId: string): Promise<void> {
    const { sql, bus } = this.#database
    return manageProject(sql, { userId, projectId }, 'delete a project', async (tx) => {
      const running = await tx
        .selectFrom('runs')
        .select('id')
        .where((row) => row.and({ projectId, state: 'running' }))
        .execute()
      for (const { id } of running) await bus.publish(tx, { type: 'stop', runId: id })
      await tx.deleteFrom('projects').where('id', '=', projectId).execute()
      await bus.publish(tx, { type: 'access', projectId })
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
    return people.sort((a, b) => rankOf(b.role) - rankOf(a.role))
  }

  /**
   * Changes the role of someone who has one; null removes them. Giving a member a project role, or none, ends their
   * membership of the workspace.
   */
  setRole(userId: string, projectId: string, personId: string, role: GrantedRole | null): Promise<void> {
    return manageProject(
      this.#database.sql,
      { userId, projectId },
      'change who has access',
      async (tx, { workspaceId }) => {
        if (!(await roleIn(tx, personId, projectId))) throw notFound('person')
        await grant(tx, this.#database.bus, { workspaceId, projectId, userId: personId }, role)
      },
    )
  }

  /** Returns the code for the link. */
  invite(userId: string, projectId: string, role: GrantedRole): Promise<string> {
    return manageProject(this.#database.sql, { userId, projectId }, 'invite people', async (tx) => {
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

  /** Newest first. An invitation's id is the hash of its code, which opens nothing. */
  async invitations(userId: string, projectId: string): Promise<OpenInvitation[]> {
    const { sql } = this.#database
    const { role, workspaceId } = await accessOf(sql, userId, projectId)
    requireManager(role, 'see the invitations')
    const rows = await admitting(sql, workspaceId, projectId)
      .innerJoin('users as u', 'u.id', 'i.invitedBy')
      .select(['i.hash as id', 'i.role', 'u.name as invitedBy', 'i.expiresAt'])
      .orderBy('i.expiresAt', 'desc')
      .execute()
    return rows.map((row) => ({ ...row, expiresAt: row.expiresAt.toISOString() }))
  }

  revoke(userId: string, projectId: string, invitationId: string): Promise<void> {
    return manageProject(
      this.#database.sql,
      { userId, projectId },
      'revoke an invitation',
      async (tx, access) => {
        const open = await admitting(tx, access.workspaceId, projectId).select('i.hash').execute()
        if (!open.some(({ hash }) => hash === invitationId)) {
          const remedy = 'If someone has joined with it, remove them from the people with access.'
          throw new InkwardenError('not_found', 'That invitation has been used, revoked or has expired.', {
            remedy,
          })
        }
        await tx.deleteFrom('invitations').where('hash', '=', invitationId).execute()
      },
    )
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
      if (!present || rankOf(present) < rankOf(role)) {
        await tx.deleteFrom('invitations').where('hash', '=', hashToken(code)).execute()
        await grant(tx, this.#database.bus, { workspaceId, projectId, userId }, role)
      }
      return { userId, projectId }
    })
  }
}

/** The open invitations that let someone into a project, which those for its whole workspace do too. */
function admitting(sql: Sql, workspaceId: string, projectId: string) {
  return sql
    .selectFrom('invitations as i')
    .innerJoin('projects as p', 'p.id', 'i.projectId')
    .where('p.workspaceId', '=', workspaceId)
    .where((row) => row('i.projectId', '=', projectId).or('i.role', 'in', ['member', 'admin']))
    .where('i.expiresAt', '>', new Date())
}

function openInvitation(sql: Sql, code: string) {
  const gone = () =>
    new InkwardenError(
      'not_found',
      'This invitation has been used or revoked, has expired or does not exist.',
      {
        remedy: 'Ask for a new link.',
      },
    )
  return sql
    .selectFrom('invitations as i')
    .innerJoin('projects as p', 'p.id', 'i.projectId')
    .innerJoin('users as u', 'u.id', 'i.invitedBy')
    .select(['i.projectId', 'i.role', 'p.workspaceId', 'p.title as projectTitle', 'u.name as invitedBy'])
    .where('i.hash', '=', hashToken(code))
    .where('i.expiresAt', '>', new Date())
    .executeTakeFirstOrThrow(gone)
}
