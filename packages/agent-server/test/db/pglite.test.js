import fs from 'node:fs'
import { join } from 'node:path'
import { mock } from 'node:test'
import { gunzipSync } from 'node:zlib'
import { sql as raw } from 'kysely'
import test from 'tape'
import { backUpDaily } from '#src/db/backup/automatic.js'
import { holdFolder, tryFolder } from '#src/db/data-folder.js'
import { openDatabase } from '#src/db/database.js'
import { migrations } from '#src/db/migrate.js'
import { postgresMajor } from '#src/db/pglite-files.js'
import { finishReplacing } from '#src/db/replacement.js'
import { folderSecret } from '#src/db/secrets.js'
import { createLog } from '#src/log.js'
import { nextMessage } from '../support/bus.js'
import { scratchFolder } from '../support/folder.js'

const directory = join(scratchFolder(), 'data')
const posix = { skip: process.platform === 'win32' }
let database

const secrets = async (sql) =>
  (await sql.selectFrom('secrets').select('name').execute()).map(({ name }) => name)
const backupText = (name) => gunzipSync(fs.readFileSync(join(directory, 'backups', name))).toString()

test('a first start discards what an interrupted one left', async (t) => {
  tryFolder(directory).release()
  fs.mkdirSync(join(directory, 'database.new'))
  fs.writeFileSync(join(directory, 'database.new', 'PG_VERSION'), '19')
  mock.timers.enable({ apis: ['setInterval'] })
  database = await openDatabase({ directory }, createLog('silent'))
  t.deepEqual(fs.readdirSync(directory).sort(), ['database', 'run'])
})

test('only its owner can enter the data folder', posix, async (t) => {
  t.equal(folderSecret(directory, 'key'), folderSecret(directory, 'key'))
  const modes = ['', 'database', 'run', 'key'].map((name) => fs.statSync(join(directory, name)).mode & 0o777)
  t.deepEqual(modes, [0o700, 0o700, 0o700, 0o600])
})

test('every commit syncs the write-ahead log before it returns', async (t) => {
  const synced = []
  const { fsyncSync } = fs
  const spy = mock.method(fs, 'fsyncSync', (file) => (fsyncSync(file), synced.push(fs.fstatSync(file).ino)))
  t.teardown(() => spy.mock.restore())
  const wal = join(directory, 'database', 'pg_wal')
  const logs = fs.readdirSync(wal).map((name) => fs.statSync(join(wal, name)).ino)
  for (const name of ['a', 'b', 'c']) {
    synced.length = 0
    await database.sql.insertInto('secrets').values({ name, value: name }).execute()
    t.ok(synced.some((inode) => logs.includes(inode)))
  }
})

test('the schedule vacuums and then checkpoints', async (t) => {
  const one = async (query) => Object.values((await query.execute(database.sql)).rows[0])[0]
  const size = raw`select pg_relation_size('secrets')`
  const checkpoint = raw`select checkpoint_lsn::text from pg_control_checkpoint()`
  await raw`insert into secrets select n::text, repeat('x', 500) from generate_series(1, 2000) n`.execute(
    database.sql,
  )
  await raw`delete from secrets where length(value) = 500`.execute(database.sql)
  const [bloated, before] = [await one(size), await one(checkpoint)]
  mock.timers.tick(10 * 60_000)
  while ((await one(checkpoint)) === before);
  t.ok((await one(size)) < bloated / 10)
})

test('a disk that fills under the log refuses work in words, until there is room again', async (t) => {
  const { sql } = database
  const { writeSync } = fs
  const full = mock.method(fs, 'writeSync', (file, ...rest) => {
    if (!fs.fstatSync(file).isFile() || file <= 2) return writeSync(file, ...rest)
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' })
  })
  t.teardown(() => full.mock.restore())
  const add = (on, name) => on.insertInto('secrets').values({ name, value: name }).execute()
  const atCommit = await sql
    .transaction()
    .execute((tx) => add(tx, 'cut short'))
    .catch((error) => error)
  const afterwards = await add(sql, 'refused').catch((error) => error)
  t.deepEqual([atCommit.code, afterwards.code], ['storage_full', 'storage_full'])
  t.equal(process.exitCode, undefined)

  full.mock.restore()
  const later = mock.method(Date, 'now', () => new Date().getTime() + 60_000)
  const gap = nextMessage(database, ({ type }) => type === 'gap')
  t.deepEqual(await secrets(sql).finally(() => later.mock.restore()), ['a', 'b', 'c'])
  await gap
  const heard = nextMessage(database, ({ type }) => type === 'stop')
  await database.bus.publish(sql, { type: 'stop', runId: 'run' })
  await heard
})

test('a backup reads one moment from a copy, so that saving goes on', async (t) => {
  const { sql } = database
  const save = () =>
    sql
      .insertInto('users')
      .values({ id: crypto.randomUUID(), email: crypto.randomUUID(), name: 'Ada' })
      .execute()
  const saved = async (on) => (await on.selectFrom('users').select('id').execute()).length
  await save()
  const counts = await database.atOneMoment(async (tx) => (await save(), [await saved(tx), await saved(sql)]))
  t.deepEqual(counts, [1, 2])
  t.deepEqual(fs.readdirSync(join(directory, 'database.copies')), [])
})

test('the timer writes the day’s backup', async (t) => {
  let written
  const done = new Promise((resolve) => (written = resolve))
  const atOneMoment = (work) => database.sql.transaction().execute(work).finally(written)
  const stop = backUpDaily({ ...database, atOneMoment }, directory, { error: t.error })
  mock.timers.tick(60_000)
  await done.then(stop)
  const [name, ...others] = fs.readdirSync(join(directory, 'backups'))
  t.deepEqual([/^daily-/.test(name), others], [true, []])
  t.match(backupText(name), /"Ada"/)
})

test('a second server is refused until the first closes', async (t) => {
  const refusal = await openDatabase({ directory }).catch((error) => error)
  t.equal(refusal.code, 'data_in_use')
  t.ok(refusal.message.includes(directory))
  t.equal(tryFolder(directory), undefined)
  await database.close()
  mock.timers.reset()
})

test('a server waits for a command to finish', async (t) => {
  const command = tryFolder(directory)
  const order = []
  const server = holdFolder(directory, () => {}).then((folder) => (order.push('server'), folder.release()))
  await new Promise(setImmediate)
  order.push('command')
  command.release()
  await server
  t.deepEqual(order, ['command', 'server'])
})

test('a folder that cannot be used is named, and nothing in it is lost', async (t) => {
  const open = (path) => openDatabase({ directory: path }).catch((error) => error.message)
  t.match(await open(join(directory, 'key', 'inside')), /cannot be the data folder/)

  const version = join(directory, 'database', 'PG_VERSION')
  const right = fs.readFileSync(version, 'utf8')
  // Whoever moves to a PGlite with another PostgreSQL must tell people to back up first: docs/reliability.md.
  t.deepEqual([right, postgresMajor], ['19\n', 19])
  const refusal = () => openDatabase({ directory }).catch((error) => `${error.message}\n${error.remedy}`)
  const wayBack = /inkwarden restore ".*daily-[\d-]+\.backup" --replace --data/
  fs.writeFileSync(version, '18\n')
  t.match(await refusal(), /format of PostgreSQL 18[^]*used before:\n +inkwarden backup/)
  t.match(await refusal(), wayBack)
  fs.rmSync(version)
  t.match(await refusal(), wayBack, 'and no new database is made over it')
  fs.writeFileSync(version, right)
})

test('a replacement that a crash cut short is finished', async (t) => {
  const path = join(directory, 'database')
  fs.renameSync(path, `${path}.restored`)
  fs.mkdirSync(path)
  t.match(await finishReplacing(path), /database\.replaced-/)
  t.ok(fs.existsSync(join(path, 'PG_VERSION')))
})

test('a migration comes after a backup of the tables as they were', async (t) => {
  migrations.push([`update secrets set name = name || ' migrated'`])
  const reopened = await openDatabase({ directory }).finally(() => migrations.pop())
  t.teardown(() => reopened.close())
  t.deepEqual(await secrets(reopened.sql), ['a migrated', 'b migrated', 'c migrated'])
  const text = backupText(`before-version-${migrations.length + 1}.backup`)
  t.equal(JSON.parse(text.split('\n')[0]).schema, migrations.length)
  t.match(text, /\["a","a"\]/)
})
