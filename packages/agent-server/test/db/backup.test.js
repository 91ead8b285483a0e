import fs from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { gunzipSync, gzipSync } from 'node:zlib'
import test from 'tape'
import { backUpDay } from '#src/db/backup/automatic.js'
import { backupFormat } from '#src/db/backup/format.js'
import { restoreBackup } from '#src/db/backup/restore.js'
import { writeBackup } from '#src/db/backup/write.js'
import { writeWhole } from '#src/db/disk.js'
import { migrations, tableNames } from '#src/db/migrate.js'
import { callTool } from '../support/book.js'
import { embeddedDatabase, testDatabase } from '../support/database.js'
import { scratchFolder } from '../support/folder.js'
import { apiClient, cookiesFrom, failure, post, testServer } from '../support/server.js'
import { readingOf } from './releases/reading.js'

// PGlite wrote the stored backups. With DATABASE_URL they go into PostgreSQL, and from there into PGlite again.
const releases = fileURLToPath(new URL('releases', import.meta.url))
const newest = join(releases, `format-${backupFormat}-schema-${migrations.length}.backup`)
const [database, embedded] = await Promise.all([testDatabase(), embeddedDatabase()])
const folder = scratchFolder()
test.onFinish(() => Promise.all([database.close(), embedded.close()]))

const textOf = (file) => gunzipSync(fs.readFileSync(file)).toString()

/** Each table's rows in one order, without the epochs, which a restore changes. */
function rowsIn(file) {
  const tables = {}
  let rows, epoch
  for (const line of textOf(file)
    .trim()
    .split('\n')
    .map((text) => JSON.parse(text))) {
    if (line.table) [rows, epoch] = [(tables[line.table] = []), line.columns.indexOf('epoch')]
    for (const row of line.rows ?? []) rows.push(JSON.stringify(row.filter((_, at) => at !== epoch)))
  }
  for (const each of Object.values(tables)) each.sort()
  return tables
}

test('this version has a stored backup, with rows in every table', (t) => {
  t.ok(fs.existsSync(newest), 'releases/keep.js makes one')
  const tables = rowsIn(newest)
  t.deepEqual(
    tableNames.filter((name) => !tables[name]?.length),
    [],
  )
  t.end()
})

test('a file that is not a whole backup is refused, and nothing is changed', async (t) => {
  const [lines, bytes] = [textOf(newest), fs.readFileSync(newest)]
  for (const [content, why] of [
    ['', /is not a backup/],
    ['A novel.', /is not a backup/],
    [gzipSync('"A novel."\n'), /is not a backup/],
    [bytes.subarray(0, bytes.length - 200), /is damaged/],
    [Buffer.concat([bytes.subarray(0, -8), Buffer.alloc(8)]), /is damaged/],
    [gzipSync(lines.replace('\n', '\n7\n')), /is damaged/],
    [gzipSync(lines.replace(/"20\d\d-\d\d-\d\d /, '"Thursday ')), /is damaged/],
    [gzipSync(lines.replace(/\{"end".*\n/, '')), /is incomplete/],
    [gzipSync(lines.replace('"table":"users"', '"table":"people"')), /does not fit/],
    [gzipSync(lines.replace(/"schema":\d+/, '"schema":99')), /A newer Inkwarden wrote/],
    [gzipSync(lines.replace(/"format":\d+/, '"format":99')), /A newer Inkwarden wrote/],
  ]) {
    fs.writeFileSync(join(folder, 'bad'), content)
    t.match((await failure(restoreBackup(database.sql, join(folder, 'bad')))).message, why)
  }
  t.match((await failure(restoreBackup(database.sql, join(folder, 'absent')))).message, /cannot be read/)
  t.deepEqual(await database.sql.selectFrom('users').select('id').execute(), [])
})

test('an empty database takes the place of no backup', async (t) => {
  t.match((await failure(writeBackup(database, join(folder, 'empty')))).message, /no accounts/)
  await backUpDay(database, folder, new Date())
  t.deepEqual(fs.readdirSync(folder), ['bad'])
})

test('every row is the same after a move to one database and on to the other', async (t) => {
  const [first, second] = [join(folder, 'first'), join(folder, 'second')]
  t.deepEqual(await restoreBackup(database.sql, newest), { accounts: 2, projects: 1, sealedKeys: 1 })
  t.deepEqual(await writeBackup(database, first), { accounts: 2, projects: 1 })
  await restoreBackup(embedded.sql, first)
  await writeBackup(embedded, second)
  t.deepEqual(rowsIn(second), rowsIn(newest))

  t.equal(fs.statSync(first).mode & 0o077, 0)
  const files = textOf(first)
    .split('\n')
    .filter((line) => /"(audio|image)\/\w+"/.test(line))
  t.equal(files.length, 3, 'each uploaded file has a line of its own, however small those before it')
  t.match((await failure(restoreBackup(database.sql, first))).message, /never overwrites/)
  t.match((await failure(writeBackup(database, join(folder, 'absent', 'file')))).message, /cannot be written/)
})

for (const name of fs.readdirSync(releases).filter((each) => each.endsWith('.backup'))) {
  test(`${name} reads as it did, and its changes can still be undone and merged`, async (t) => {
    const file = join(releases, name)
    const kept = JSON.parse(fs.readFileSync(file.replace(/backup$/, 'json'), 'utf8'))
    const restored = file === newest ? database : await testDatabase()
    if (file !== newest) await restoreBackup(restored.sql, file)
    const server = await testServer({ database: restored })
    t.teardown(() => server.close().then(() => file === newest || restored.close()))
    const read = (branchId) => readingOf(server.services, kept, branchId)
    t.deepEqual(await read(), kept.main)
    t.deepEqual(await read(kept.branchId), kept.onBranch)

    const { email, password } = kept.owner
    const cookie = cookiesFrom(await post(`${server.url}/api/session`, { email, password }))
    const params = { project: kept.projectId, branch: kept.branchId, card: kept.cardId, run: kept.runId }
    const api = (route, body) => apiClient(server.url, { cookie })(route, { params, body })
    t.notOk(
      textOf(file).includes((await api('GET /api/projects/:project')).epoch),
      'cached text is not synced',
    )
    t.match((await callTool(server.url, kept.token, 'outline')).text, /The Crossing/)
    const endpoint = { provider: 'ollama', baseUrl: kept.modelUrl }
    t.equal(await server.services.models.own.keyFor(kept.owner.id, endpoint), kept.apiKey)
    t.notOk(textOf(file).includes(kept.apiKey))

    t.deepEqual(await api('POST /api/runs/:run/undo'), { reversed: 1, left: [] })
    t.deepEqual(await api('POST /api/cards/:card/undo'), { reversed: 2, left: [] })
    t.deepEqual(await read(), kept.undone)
    const { card } = await api('POST /api/projects/:project/branches/:branch/merge', {})
    t.deepEqual((await read()).notes.Fog, kept.onBranch.notes.Fog)
    const latest = restored.sql.selectFrom('cards').select('id').orderBy('position', 'desc')
    t.equal((await latest.executeTakeFirst()).id, card.id, 'counters go on from where they were')
  })
}

test('a week of daily backups is kept, with other backups and without what a crash left', async (t) => {
  fs.mkdirSync(join(folder, 'backups'))
  for (const name of ['before-version-2.backup', 'left.part', ...[1, 2, 3, 4, 5, 6, 7].map(daily)])
    fs.writeFileSync(join(folder, 'backups', name), '')
  for (const day of [8, 8]) await backUpDay(database, folder, new Date(`2030-01-0${day}`))
  t.deepEqual(fs.readdirSync(join(folder, 'backups')).sort(), [
    'before-version-2.backup',
    ...[2, 3, 4, 5, 6, 7, 8].map(daily),
  ])
})

function daily(day) {
  return `daily-2030-01-0${day}.backup`
}

test('a file is replaced whole or not at all', { skip: process.platform === 'win32' }, async (t) => {
  const place = scratchFolder()
  const [file, link] = [join(place, 'book'), join(place, 'link')]
  fs.writeFileSync(file, 'Earlier.', { mode: 0o640 })
  fs.symlinkSync(file, link)
  async function* untilFull() {
    yield Buffer.from('Half')
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { syscall: 'write' })
  }
  t.equal(
    (await failure(writeWhole(link, untilFull()))).message,
    `${link} cannot be written: no space left on device.`,
  )
  t.deepEqual([fs.readdirSync(place), fs.readFileSync(file, 'utf8')], [['book', 'link'], 'Earlier.'])
  await writeWhole(link, Buffer.from('Later.'))
  t.deepEqual([fs.readFileSync(file, 'utf8'), fs.statSync(file).mode & 0o777], ['Later.', 0o640])
})
