import type { Person, ProjectSummary, Workspace } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import type { Bus } from '../db/bus.js'
import type { Database } from '../db/database.js'
import type { Sql } from '../db/tables.js'
import { Connections } from './connections.js'
import { passwordMatches } from './credentials.js'
import { acceptPassword } from './passwords.js'
import { Sessions, type Proof } from './sessions.js'
import { Sharing } from './sharing.js'
import { findUser, insertOwner, type NewUser, type Owner } from './users.js'
import { Workspaces } from './workspaces.js'

export interface Overview {
  person: Person
  workspaces: Workspace[]
  projects: ProjectSummary[]
}

/** The people on this server, and the ways they prove who they are. */
export class Accounts {
  readonly connections: Connections
  readonly sessions: Sessions
  readonly sharing: Sharing
  readonly workspaces: Workspaces
  readonly #sql: Sql
  readonly #bus: Bus

  constructor(database: Database) {
    this.#sql = database.sql
    this.#bus = database.bus
    this.connections = new Connections(database)
    this.sessions = new Sessions(database)
    this.sharing = new Sharing(database)
    this.workspaces = new Workspaces(database)
  }

  /** Whether the server is still waiting for its first account. */
  async unclaimed(sql: Sql = this.#sql): Promise<boolean> {
    return !(await sql.selectFrom('users').select('id').limit(1).executeTakeFirst())
  }

  /** Adds the first account. Of several that try at once, one succeeds and the rest get `conflict`. */
  claim(user: NewUser): Promise<Owner> {
    return this.#sql.transaction().execute(async (tx) => {
      await raw`lock table users in share row exclusive mode`.execute(tx)
      if (!(await this.unclaimed(tx))) throw alreadyClaimed()
      return insertOwner(tx, user)
    })
  }

  /** Adds an account with a workspace of its own. It sees nobody else's projects until it is invited. */
  add(user: NewUser): Promise<Owner> {
    return this.#sql.transaction().execute((tx) => insertOwner(tx, user))
  }

  async idOf(email: string): Promise<string | undefined> {
    return (await findUser(this.#sql, email))?.id
  }

  /** The id of someone whom an embedding application vouches for. Adds them on their first visit. */
  async admit({ email, name }: Omit<NewUser, 'passwordHash'>): Promise<string> {
    const known = await findUser(this.#sql, email)
    if (known) {
      if (name && name !== known.name) await this.rename(known.id, name)
      return known.id
    }
    try {
      return (await this.add({ email, name, passwordHash: null })).userId
    } catch (error) {
      // A page's first requests arrive together, and one of the others has added them.
      if (error instanceof InkwardenError && error.code === 'conflict') return this.admit({ email, name })
      throw error
    }
  }

  async rename(userId: string, name: string): Promise<void> {
    await this.#sql.updateTable('users').set({ name }).where('id', '=', userId).execute()
    await this.#bus.publish(this.#sql, { type: 'access', userId })
  }

  /** Has someone who is signed in show that they know their password. */
  async confirm(userId: string, password: string): Promise<Proof> {
    const { passwordHash } = await this.#user(userId)
    if ((await passwordMatches(password, passwordHash)) && passwordHash) return { userId, passwordHash }
    const remedy = 'Type it again. If it is lost, whoever runs this server can reset it.'
    throw new InkwardenError('wrong_password', 'That is not your current password.', { remedy })
  }

  /** Ends every session of theirs. */
  async setPassword(userId: string, password: string): Promise<Proof> {
    const passwordHash = await acceptPassword(password, await this.#user(userId))
    await this.#sql.transaction().execute(async (tx) => {
      await tx.updateTable('users').set({ passwordHash }).where('id', '=', userId).execute()
      await this.sessions.endAll(userId, tx)
    })
    return { userId, passwordHash }
  }

  /** For the operator: ends the sessions and revokes the connections of one account, or of all. Returns how many accounts. */
  async shutOut(userId?: string): Promise<number> {
    const users = await this.#sql
      .selectFrom('users')
      .select('id')
      .where((user) => user.and({ id: userId }))
      .execute()
    for (const { id } of users) {
      await this.sessions.endAll(id)
      for (const connection of await this.connections.list(id, []))
        await this.connections.revoke(id, connection.id)
    }
    return users.length
  }

  #user(userId: string): Promise<NewUser> {
    return this.#sql
      .selectFrom('users')
      .select(['email', 'name', 'passwordHash'])
      .where('id', '=', userId)
      .executeTakeFirstOrThrow()
  }

  /** All that a person can open. Projects come newest first. */
  async overview(userId: string): Promise<Overview> {
    const sql = this.#sql
    const person = await sql
      .selectFrom('users')
      .select(['id', 'email', 'name'])
      .where('id', '=', userId)
      .executeTakeFirstOrThrow()
    const workspaces = await sql
      .selectFrom('workspaces')
      .innerJoin('memberships', 'workspaceId', 'id')
      .select(['id', 'name', 'aiEnabled', 'role'])
      .where('userId', '=', userId)
      .orderBy((row) => row('role', '=', 'owner'), 'desc')
      .orderBy('name')
      .execute()
    const roles = sql
      .selectFrom('memberships as m')
      .innerJoin('projects as p', 'p.workspaceId', 'm.workspaceId')
      .select(['p.id as projectId', raw<ProjectSummary['role']>`role`.as('role')])
      .where('userId', '=', userId)
      .unionAll(sql.selectFrom('guests').select(['projectId', 'role']).where('userId', '=', userId))
    const projects = await sql
      .selectFrom('projects')
      .innerJoin(roles.as('roles'), 'projectId', 'id')
      .select(['id', 'workspaceId', 'title', 'role'])
      .orderBy('createdAt', 'desc')
      .execute()
    return { person, workspaces, projects }
  }
}

export function alreadyClaimed(): InkwardenError {
  return new InkwardenError('conflict', 'This server already has an owner.', {
    remedy: 'Sign in, or ask the owner for an invitation.',
  })
}
