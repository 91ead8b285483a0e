import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Mode } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import { jsonBuildObject } from 'kysely/helpers/postgres'
import { accessFrom, standings, type ProjectAccess } from '../accounts/access.js'
import { hashToken } from '../accounts/credentials.js'
import type { Sql } from '../db/tables.js'
import type { StoredRun } from './stored-run.js'

/** How far behind "last used" may be. Recording every use would make every read a write. */
const usedAtMilliseconds = 60_000

/** A connection's place in one project. */
export interface Seat {
  projectId: string
  access: ProjectAccess
  chat: { exposure: string[] | null }
  /** The latest in that chat. */
  run?: StoredRun
}

/** An outside client, as the database stood at some moment after its request arrived. */
export interface ConnectionCaller {
  id: string
  userId: string
  name: string
  mode: Mode
  /** The address that its token was issued for. A personal token works at any. */
  resource: string | null
  expiresAt: Date | null
  usedAt: Date | null
  /** Those of its projects that its person can still open. */
  seats: Seat[]
}

/** By token hash. `snapshot` is absent if none was found. */
interface Holders {
  callers: Map<string, ConnectionCaller>
  snapshot?: string
}

interface Group {
  hashes: Set<string>
  found: Promise<Holders>
}

export function invalidToken(): InkwardenError {
  return new InkwardenError('unauthenticated', 'The token is not valid here, has expired or was revoked.', {
    remedy: 'Connect the client again, on the Connections page.',
  })
}

/** The same for two statements only if no write was committed between them, by any process. */
const currentSnapshot = raw<string>`pg_current_snapshot()::text`.as('snapshot')

/**
 * Finds who holds a token, with all that a read needs. Every request asks the database, so a revocation, a demotion,
 * a switch or an edit holds from the next one in every process. Requests that arrive together share the query, and
 * while nothing at all has been written, a much cheaper one that shows this is enough.
 */
export class ConnectionCallers {
  readonly #sql: Sql
  #known: Holders = { callers: new Map() }
  #gathering: Group | undefined
  #previous: Promise<unknown> = Promise.resolve()

  constructor(sql: Sql) {
    this.#sql = sql
  }

  /** `resource` is the address that the token was presented at. */
  async find(token: string, resource: string): Promise<ConnectionCaller> {
    const hash = hashToken(token)
    const group = (this.#gathering ??= this.#gather())
    group.hashes.add(hash)
    const caller = (await group.found).callers.get(hash)
    if (!caller || (caller.resource ?? resource) !== resource) throw invalidToken()
    if (caller.expiresAt && caller.expiresAt.getTime() <= Date.now()) throw invalidToken()
    if (Date.now() - (caller.usedAt?.getTime() ?? 0) > usedAtMilliseconds) {
      const usedAt = (caller.usedAt = new Date())
      await this.#sql.updateTable('connections').set({ usedAt }).where('id', '=', caller.id).execute()
    }
    return caller
  }

  /** A group closes before its query starts, so nobody is given an answer older than their question. */
  #gather(): Group {
    const hashes = new Set<string>()
    const found = this.#previous.then(async () => {
      await nextTurn()
      this.#gathering = undefined
      return this.#holders([...hashes])
    })
    this.#previous = found.catch(() => undefined)
    return { hashes, found }
  }

  async #holders(hashes: string[]): Promise<Holders> {
    const known = this.#known
    if (hashes.every((hash) => known.callers.has(hash))) {
      const { snapshot } = await this.#sql.selectNoFrom(currentSnapshot).executeTakeFirstOrThrow()
      if (snapshot === known.snapshot) return known
    }
    const found = await holdersOf(this.#sql, hashes)
    if (found.snapshot !== known.snapshot) return (this.#known = found)
    for (const [hash, caller] of found.callers) known.callers.set(hash, caller)
    return found
  }
}

async function holdersOf(sql: Sql, hashes: string[]): Promise<Holders> {
  const rows = await standings(sql)
    .innerJoin('connections as c', 'c.userId', 'u.id')
    .innerJoin('connectionTokens as t', 't.connectionId', 'c.id')
    .innerJoin('connectionProjects as s', (join) =>
      join.onRef('s.connectionId', '=', 'c.id').onRef('s.projectId', '=', 'p.id'),
    )
    .leftJoinLateral(
      (row) =>
        row
          .selectFrom('runs')
          .selectAll()
          .whereRef('runs.chatId', '=', 's.chatId')
          .orderBy('runs.position', 'desc')
          .limit(1)
          .as('run'),
      (join) => join.onTrue(),
    )
    .selectAll('run')
    .select(({ ref, selectFrom }) => [
      currentSnapshot,
      't.hash',
      't.expiresAt',
      'c.usedAt',
      jsonBuildObject({
        id: ref('c.id'),
        userId: ref('c.userId'),
        name: ref('c.name'),
        mode: ref('c.mode'),
        resource: ref('c.resource'),
      }).as('connection'),
      's.projectId as seatProjectId',
      selectFrom('chats').select('exposure').whereRef('chats.id', '=', 's.chatId').as('exposure'),
    ])
    .where('t.hash', 'in', hashes)
    .where('t.kind', '=', 'bearer')
    .execute()

  const callers = new Map<string, ConnectionCaller>()
  for (const {
    snapshot,
    hash,
    expiresAt,
    usedAt,
    connection,
    seatProjectId,
    exposure,
    standing,
    ...run
  } of rows) {
    const caller = callers.get(hash) ?? { ...connection, expiresAt, usedAt, seats: [] }
    callers.set(hash, caller)
    const access = accessFrom(standing)
    if (!access) continue
    caller.seats.push({
      projectId: seatProjectId,
      access,
      chat: { exposure },
      run: run.id === null ? undefined : (run as StoredRun),
    })
  }
  return { callers, snapshot: rows[0]?.snapshot }
}
