import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { chmod, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { PGlite } from '@electric-sql/pglite'
import type { PostgresPoolClient } from 'kysely'
import { freeBytes } from './disk.js'
import { channel, type Engine, type EngineEvents } from './engine.js'
import { isDiskFull, outageFrom } from './outage.js'
import { checkCluster, copyCluster, createCluster, spareBytes, unopenable } from './pglite-files.js'
import { openSession, type Session } from './pglite-session.js'
import { durable } from './pglite-sync.js'
import { finishReplacing } from './replacement.js'

/** A copy is read through once, so a cache would only take memory. */
const readOnce = [...PGlite.defaultStartParams, '-c', 'shared_buffers=8MB']
const upkeepMinutes = 10
/** Each try holds up the process for a moment, and on a disk that is still full it fails. */
const reopenSeconds = 3

export async function pgliteInMemory(snapshot: Blob | undefined, events: EngineEvents): Promise<Engine> {
  return poolOf(await openSession({ loadDataDir: snapshot }), events)
}

/** The caller must hold the data folder's lock. */
export async function pgliteOnDisk(path: string, events: EngineEvents): Promise<Engine> {
  const copies = `${path}.copies`
  await rm(copies, { recursive: true, force: true })
  await finishReplacing(path)
  if (!existsSync(path)) await createCluster(path)
  await checkCluster(path)
  await chmod(path, 0o700)
  const open = () => openSession({ ...durable, dataDir: path })
  const first = await open().catch(async (cause: unknown) => Promise.reject(await unopenable(path, cause)))
  const pool = await poolOf(first, events, open)
  const run = <Row>(statement: string) => pool.alone(async (query) => (await query<Row>(statement)).rows)

  /** There is no autovacuum or checkpointer. Going table by table lets other queries in between. */
  async function tidy(): Promise<void> {
    if (!pool.used || (await freeBytes(path)) < spareBytes) return
    pool.used = false
    const tables = await run<{ name: string }>(
      `select oid::regclass::text as name from pg_class where relkind = 'r'`,
    )
    for (const statement of [...tables.map(({ name }) => `vacuum (analyze) ${name}`), 'checkpoint'])
      if (!ended) await run(statement)
  }
  const upkeep = setInterval(() => tidy().catch(events.onError), upkeepMinutes * 60_000).unref()
  let ended = false

  async function copy(): Promise<Engine | undefined> {
    const [size] = await run<{ bytes: number }>(
      `select (sum(pg_database_size(oid)) + (select sum(size) from pg_ls_waldir()))::float8 as bytes from pg_database`,
    )
    // The backup that is made from the copy needs room too.
    if ((await freeBytes(path)) < 2 * (size?.bytes ?? 0) + spareBytes) return undefined
    const place = join(copies, randomUUID())
    const remove = () => rm(place, { recursive: true, force: true })
    try {
      // So that the copy has little of the log to replay.
      await run('checkpoint')
      await copyCluster(path, place, (work) => pool.alone(work))
      const { connect, end } = await poolOf(
        await openSession({ dataDir: place, startParams: readOnce }),
        events,
      )
      return { connect, end: () => end().finally(remove) }
    } catch (error) {
      await remove()
      throw error
    }
  }

  return {
    connect: pool.connect,
    copy,
    end() {
      ended = true
      clearInterval(upkeep)
      return pool.end()
    },
  }
}

type Query = <Row>(text: string, parameters?: unknown[]) => Promise<{ rows: Row[] }>

interface Pool {
  connect: () => Promise<PostgresPoolClient>
  end: () => Promise<void>
  alone<Result>(work: (query: Query) => Promise<Result>): Promise<Result>
  /** Set by each `connect`. */
  used: boolean
}

/**
 * PGlite is a single session, so this pool lends it to one borrower at a time, in order. If it has crashed, it is
 * opened again between two borrowers, so that no transaction goes on in another session than it began in.
 */
async function poolOf(
  session: Session,
  events: EngineEvents,
  reopen?: () => Promise<Session>,
): Promise<Pool> {
  await session.pglite.listen(channel, events.onNotification)
  let queue = Promise.resolve()
  let reopenAt = 0

  async function borrow(): Promise<() => void> {
    const previous = queue
    let release!: () => void
    queue = new Promise((resolve) => (release = resolve))
    await previous
    // Queries run on this thread and settle as microtasks. Without a pause, a long queue would starve the sockets.
    await nextTurn()
    if (session.crash && Date.now() >= reopenAt) await recover().catch(events.onError)
    return release
  }

  async function recover(): Promise<void> {
    if (!reopen) return
    try {
      await session.close()
      session = await reopen()
      await session.pglite.listen(channel, events.onNotification)
      events.onGap()
    } finally {
      reopenAt = Date.now() + reopenSeconds * 1000
    }
  }

  const query: Query = async <Row>(text: string, parameters?: unknown[]) => {
    const { rows, affectedRows = 0 } = await session.pglite
      .query<Row>(text, parameters)
      .catch((error: unknown) => {
        if (!session.crash && !isDiskFull(error)) throw error
        events.onError(session.crash ?? error)
        throw outageFrom(session.crash ?? error)
      })
    // Kysely reports affected rows only for commands that write, and PGlite does not name the command.
    return { rows, rowCount: affectedRows, command: 'UPDATE' }
  }

  const pool: Pool = {
    used: false,
    async connect() {
      pool.used = true
      return { query: query as unknown as PostgresPoolClient['query'], release: await borrow() }
    },
    async alone(work) {
      const release = await borrow()
      return work(query).finally(release)
    },
    end() {
      reopen = undefined
      return pool.alone(() => session.close())
    },
  }
  return pool
}
