import { existsSync } from 'node:fs'
import { chmod, mkdir, rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { PGlite } from '@electric-sql/pglite'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { PostgresPoolClient } from 'kysely'
import { channel, type Engine, type EngineEvents } from './engine.js'
import { durable, syncDirectory, syncTree } from './pglite-sync.js'

const upkeepMinutes = 10

export async function pgliteInMemory(snapshot: Blob | undefined, events: EngineEvents): Promise<Engine> {
  return engineOn(await PGlite.create({ loadDataDir: snapshot }), events)
}

/** The caller must hold the data folder's lock. */
export async function pgliteOnDisk(path: string, events: EngineEvents): Promise<Engine> {
  if (!existsSync(path)) await createCluster(path)
  await chmod(path, 0o700)
  const pglite = await PGlite.create(path, durable).catch((cause: unknown) => {
    throw new InkwardenError('bad_setting', `The database in ${path} cannot be opened.`, {
      remedy: 'Check that the disk has room and that this version of Inkwarden wrote it, or restore a copy.',
      cause,
    })
  })
  return engineOn(pglite, events)
}

/** Builds it aside and renames it, so that an interrupted first start leaves no half-made database. */
async function createCluster(path: string): Promise<void> {
  const draft = `${path}.new`
  await rm(draft, { recursive: true, force: true })
  await mkdir(draft, { mode: 0o700 })
  await (await PGlite.create(draft)).close()
  await syncTree(draft)
  await rename(draft, path)
  syncDirectory(dirname(path))
}

/** PGlite is a single session, so this pool lends it to one borrower at a time, in order. */
async function engineOn(pglite: PGlite, events: EngineEvents): Promise<Engine> {
  await pglite.listen(channel, events.onNotification)
  let queue = Promise.resolve()
  let used = false

  async function borrow(): Promise<() => void> {
    const previous = queue
    let release!: () => void
    queue = new Promise((resolve) => (release = resolve))
    await previous
    // Queries run on this thread and settle as microtasks. Without a pause, a long queue would starve the sockets.
    await nextTurn()
    return release
  }

  async function alone<Result>(work: () => Promise<Result>): Promise<Result> {
    const release = await borrow()
    return work().finally(release)
  }

  async function query(text: string, parameters: unknown[]): Promise<object> {
    const { rows, affectedRows = 0 } = await pglite.query(text, parameters)
    // Kysely reports affected rows only for commands that write, and PGlite does not name the command.
    return { rows, rowCount: affectedRows, command: 'UPDATE' }
  }

  /** There is no autovacuum or checkpointer. Going table by table lets other queries in between. */
  async function tidy(): Promise<void> {
    if (!used) return
    used = false
    const list = `select oid::regclass::text as name from pg_class where relkind = 'r'`
    const tables = await alone(() => pglite.query<{ name: string }>(list))
    for (const statement of [...tables.rows.map(({ name }) => `vacuum (analyze) ${name}`), 'checkpoint']) {
      await alone(async () => pglite.closed || pglite.exec(statement))
    }
  }
  const upkeep = setInterval(() => tidy().catch(events.onError), upkeepMinutes * 60_000).unref()

  return {
    async connect() {
      used = true
      return { query: query as unknown as PostgresPoolClient['query'], release: await borrow() }
    },
    async end() {
      clearInterval(upkeep)
      await alone(() => pglite.close())
    },
  }
}
