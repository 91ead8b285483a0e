import { CamelCasePlugin, Kysely, PostgresDialect, sql as raw } from 'kysely'
import { createLog, type Log } from '../log.js'
import { backUpBeforeMigrating } from './backup/automatic.js'
import type { Bus, BusMessage } from './bus.js'
import type { DataFolder } from './data-folder.js'
import { channel, type Engine, type EngineEvents } from './engine.js'
import { migrate } from './migrate.js'
import type { Sql, Tables } from './tables.js'

export interface Database {
  sql: Sql
  bus: Bus
  /** The data folder, if the database is embedded in one. */
  directory?: string
  /** Lets `work` read the database as it is at one moment, for as long as it likes, while others go on writing. */
  atOneMoment<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result>
  close(): Promise<void>
}

export type DatabaseLocation =
  /** PostgreSQL 15 or later. */
  | { url: string }
  /** PGlite in a data folder, which no other server may use meanwhile. */
  | { directory: string }
  /** The same, in a folder that the caller has locked. Closing the database releases it. */
  | { folder: DataFolder }
  /** PGlite, forgotten on closing. It starts sooner from a `snapshot` that PGlite's `dumpDataDir` made. */
  | { memory: true; snapshot?: Blob }

/** An outage fails every query in the same way, and is logged this often. */
const repeatSeconds = 10

/** Opens the database and, unless it is wanted `asItIs`, brings its tables up to date. */
export async function openDatabase(
  location: DatabaseLocation,
  log: Log = createLog('warn'),
  { asItIs = false } = {},
): Promise<Database> {
  if ('directory' in location) {
    const { holdFolder } = await import('./data-folder.js')
    const onWait = () => log.warn('Waiting for an inkwarden command to finish with the data folder')
    return openDatabase({ folder: await holdFolder(location.directory, onWait) }, log, { asItIs })
  }

  const listeners = new Set<(message: BusMessage) => void>()
  let logged = { what: '', at: 0 }
  const onError = (err: unknown) => {
    if (String(err) === logged.what && Date.now() - logged.at < repeatSeconds * 1000) return
    logged = { what: String(err), at: Date.now() }
    log.error({ err }, 'The database failed')
  }
  const deliver = (read: () => BusMessage) => {
    for (const listener of [...listeners]) {
      try {
        listener(read())
      } catch (err) {
        log.error({ err }, 'A bus message could not be handled')
      }
    }
  }
  const bus: Bus = {
    async publish(sql, ...messages) {
      const payloads = JSON.stringify(messages)
      await raw`select count(pg_notify(${channel}, value::text)) from json_array_elements(${payloads}::text::json)`.execute(
        sql,
      )
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
  const events: EngineEvents = {
    onNotification(payload) {
      let message: BusMessage | undefined
      deliver(() => (message ??= JSON.parse(payload) as BusMessage))
    },
    onGap: () => deliver(() => ({ type: 'gap' })),
    onError,
  }

  const folder = 'folder' in location ? location.folder : undefined
  let opened: Sql | undefined
  let closing: Promise<void> | undefined
  const close = () => (closing ??= Promise.resolve(opened?.destroy()).finally(() => folder?.release()))
  try {
    const engine = await startEngine(location, events)
    const sql = (opened = sqlOn(engine))
    const atOneMoment: Database['atOneMoment'] = async (work) => {
      const copy = await engine.copy?.()
      const reading = (copy ? sqlOn(copy) : sql).transaction().setIsolationLevel('repeatable read')
      return reading.execute(work).finally(() => copy?.end())
    }
    if (!asItIs) await migrate(sql, folder && ((tx) => backUpBeforeMigrating(tx, folder.path)))
    return { sql, bus, directory: folder?.path, atOneMoment, close }
  } catch (error) {
    await close()
    throw error
  }
}

function sqlOn(engine: Engine): Sql {
  return new Kysely<Tables>({
    dialect: new PostgresDialect({ pool: engine }),
    plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
  })
}

/** Each driver is slow to load, so only the one in use is. */
async function startEngine(
  location: Exclude<DatabaseLocation, { directory: string }>,
  events: EngineEvents,
): Promise<Engine> {
  if ('url' in location) return (await import('./postgres.js')).connectPostgres(location.url, events)
  const { pgliteInMemory, pgliteOnDisk } = await import('./pglite.js')
  if ('folder' in location) return pgliteOnDisk(location.folder.databasePath, events)
  return pgliteInMemory(location.snapshot, events)
}
