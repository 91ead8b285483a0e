import { randomUUID } from 'node:crypto'
import { limits, type Person } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Sql } from '../db/tables.js'

export interface NewUser {
  email: string
  /** Absent: the part of the address before the @. */
  name?: string
  /** Null for someone whom an embedding application signs in. */
  passwordHash: string | null
}

export interface Owner {
  userId: string
  workspaceId: string
}

export function findUser(
  sql: Sql,
  email: string,
): Promise<(Person & Pick<NewUser, 'passwordHash'>) | undefined> {
  return sql
    .selectFrom('users')
    .select(['id', 'email', 'name', 'passwordHash'])
    .where('email', '=', email)
    .executeTakeFirst()
}

/** Throws `conflict` if the address has an account. */
export function insertUser(sql: Sql, { email, name, passwordHash }: NewUser): Promise<Omit<Person, 'email'>> {
  const remedy = 'Sign in with it, or use another address.'
  return sql
    .insertInto('users')
    .values({
      id: randomUUID(),
      email,
      name: name ?? email.replace(/@.*/, '').slice(0, limits.title),
      passwordHash,
    })
    .onConflict((conflict) => conflict.column('email').doNothing())
    .returning(['id', 'name'])
    .executeTakeFirstOrThrow(
      () => new InkwardenError('conflict', `${email} already has an account.`, { remedy }),
    )
}

/** A new user with a workspace of their own. Call it in a transaction. */
export async function insertOwner(sql: Sql, user: NewUser): Promise<Owner> {
  const { id: userId, name } = await insertUser(sql, user)
  const workspaceId = randomUUID()
  await sql.insertInto('workspaces').values({ id: workspaceId, name, storageQuota: null }).execute()
  await sql.insertInto('memberships').values({ workspaceId, userId, role: 'owner' }).execute()
  return { userId, workspaceId }
}
