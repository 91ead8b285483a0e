import { setTimeout as delay } from 'node:timers/promises'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { PostgresPoolClient } from 'kysely'
import pg from 'pg'
import { channel, type Engine, type EngineEvents } from './engine.js'
import { isDiskFull, outageFrom } from './outage.js'
import { checkPostgresUrl } from './postgres-url.js'

/** The SQLSTATEs of a shutdown or a crash, which come just before the connection closes. */
const goingDown = /^57P/

export async function connectPostgres(url: string, events: EngineEvents): Promise<Engine> {
  checkPostgresUrl(url)
  const config: pg.ClientConfig = {
    connectionString: url,
    fallback_application_name: 'inkwarden',
    connectionTimeoutMillis: 30_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
    types: parsers(),
  }
  const stopListening = await listen(config, events).catch((cause: NodeJS.ErrnoException) => {
    throw new InkwardenError('bad_setting', `PostgreSQL cannot be reached: ${cause.message || cause.code}.`, {
      remedy: 'Check DATABASE_URL, and that PostgreSQL is running.',
      cause,
    })
  })

  const pool = new pg.Pool(config)
  const lost = new WeakSet<pg.PoolClient>()
  // An `error` event with no listener ends the process. The pool listens to a client only while it is idle.
  pool.on('connect', (client) => client.on('error', () => lost.add(client)))
  pool.on('error', () => {})
  const fail = (cause: unknown): never => {
    events.onError(cause)
    throw outageFrom(cause)
  }
  return {
    async connect() {
      const client = await pool.connect().catch(fail)
      const query = (text: string, parameters: unknown[]) =>
        client.query(text, parameters).catch((error: pg.DatabaseError) => {
          if (goingDown.test(error.code ?? '')) lost.add(client)
          if (lost.has(client) || isDiskFull(error)) fail(error)
          throw error
        })
      return {
        query: query as unknown as PostgresPoolClient['query'],
        release: (broken?: boolean) => client.release(broken || lost.has(client)),
      }
    },
    async end() {
      await Promise.all([stopListening(), pool.end()])
    },
  }
}

/** Set per pool, because an application that embeds the server shares the `pg` module with it. */
function parsers(): pg.CustomTypesConfig {
  const { INT8, BYTEA } = pg.types.builtins
  const readBuffer: (text: string) => Buffer = pg.types.getTypeParser(BYTEA)
  const types = new pg.TypeOverrides()
  types.setTypeParser(INT8, Number)
  types.setTypeParser(BYTEA, (text) => new Uint8Array(readBuffer(text)))
  return types
}

/** Keeps one connection listening, and replaces it whenever it is lost. Returns the function that stops it. */
async function listen(config: pg.ClientConfig, events: EngineEvents): Promise<() => Promise<void>> {
  const stop = new AbortController()
  let current = await connect()
  let reconnecting: Promise<void> | undefined

  async function connect(): Promise<pg.Client> {
    const client = new pg.Client(config)
    client.on('error', events.onError)
    client.on('notification', ({ payload = '' }) => events.onNotification(payload))
    try {
      await client.connect()
      await client.query(`listen ${channel}`)
    } catch (error) {
      await client.end()
      throw error
    }
    return client.once('end', () => (reconnecting = reconnect()))
  }

  async function reconnect(): Promise<void> {
    for (let wait = 50; !stop.signal.aborted; wait = Math.min(wait * 2, 5_000)) {
      try {
        await delay(wait, undefined, { signal: stop.signal })
        current = await connect()
        return events.onGap()
      } catch (error) {
        if (!stop.signal.aborted) events.onError(error)
      }
    }
  }

  return async () => {
    stop.abort()
    await reconnecting
    await current.end()
  }
}
