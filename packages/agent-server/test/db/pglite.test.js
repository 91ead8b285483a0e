import fs from 'node:fs'
import { join } from 'node:path'
import { mock } from 'node:test'
import { sql as raw } from 'kysely'
import test from 'tape'
import { holdFolder, tryFolder } from '#src/db/data-folder.js'
import { openDatabase } from '#src/db/database.js'
import { folderSecret } from '#src/db/secrets.js'
import { scratchFolder } from '../support/folder.js'

const directory = join(scratchFolder(), 'data')
const posix = { skip: process.platform === 'win32' }
let database

test('a first start discards what an interrupted one left', async (t) => {
  tryFolder(directory).release()
  fs.mkdirSync(join(directory, 'database.new'))
  fs.writeFileSync(join(directory, 'database.new', 'PG_VERSION'), '19')
  mock.timers.enable({ apis: ['setInterval'] })
  database = await openDatabase({ directory })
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

test('a second server is refused until the first closes', async (t) => {
  const refusal = await openDatabase({ directory }).catch((error) => error)
  t.equal(refusal.code, 'data_in_use')
  t.ok(refusal.message.includes(directory))
  t.equal(tryFolder(directory), undefined)
  await database.close()
  mock.timers.reset()

  const reopened = await openDatabase({ directory })
  t.equal((await reopened.sql.selectFrom('secrets').selectAll().execute()).length, 3)
  await reopened.close()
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
  const right = fs.readFileSync(version)
  fs.writeFileSync(version, '12\n')
  t.match(await open(directory), /cannot be opened/)
  fs.writeFileSync(version, right)
  const reopened = await openDatabase({ directory })
  t.equal((await reopened.sql.selectFrom('secrets').selectAll().execute()).length, 3)
  await reopened.close()
})
