import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import test from 'tape'
import { backUpDay } from '#src/db/backup/automatic.js'
import { restoreBackup } from '#src/db/backup/restore.js'
import { writeBackup } from '#src/db/backup/write.js'
import { sampleProject } from '#src/index.js'
import { book } from '../support/book.js'
import { embeddedDatabase } from '../support/database.js'
import { scratchFolder } from '../support/folder.js'
import { sound } from '../support/picture.js'
import { failure, testServer } from '../support/server.js'

// With DATABASE_URL, this goes from PostgreSQL to PGlite.
const [server, empty] = await Promise.all([testServer(), embeddedDatabase()])
const folder = scratchFolder()
const file = join(folder, 'all.backup')
const b = await book(server, { project: sampleProject() })

const run = await b.run('suggest')
await run.call('edit_text', { note: 'The Crossing', find: 'black umbrella', replace: 'green umbrella' })
await run.finish()
await b.send({
  type: 'note.update',
  note: b.ids.Skerrow,
  fields: { synopsis: 'NUL \0, half \ud800, \u2028, \\u0000 and 島' },
})
for (const samples of [1, 2, 3]) {
  await server.services.authority.assets.add(
    b.owner.id,
    { projectId: b.projectId, branchId: 'main' },
    {
      kinds: ['sound'],
      fields: { name: 'Bell', library: true },
      read: () => sound(samples),
    },
  )
}
await writeBackup(server.database.sql, file)
test.onFinish(() => Promise.all([server.close(), empty.close()]))

test('a file that is not a whole backup is refused, and nothing is changed', async (t) => {
  const lines = gunzipSync(readFileSync(file)).toString()
  const bytes = readFileSync(file)
  for (const [content, why] of [
    ['A novel.', /is not a backup/],
    [gzipSync('"A novel."\n'), /is not a backup/],
    [bytes.subarray(0, bytes.length - 200), /is damaged/],
    [gzipSync(lines.replace(/\{"end".*\n/, '')), /is incomplete/],
    [gzipSync(lines.replace(/"schema":\d+/, '"schema":99')), /A newer Inkwarden wrote this backup/],
  ]) {
    writeFileSync(join(folder, 'bad'), content)
    t.match((await failure(restoreBackup(empty.sql, join(folder, 'bad')))).message, why)
  }
  t.match((await failure(restoreBackup(empty.sql, join(folder, 'absent')))).message, /cannot be read/)
  t.match(
    (await failure(writeBackup(empty.sql, join(folder, 'absent', 'file')))).message,
    /cannot be written/,
  )
  t.deepEqual(await empty.sql.selectFrom('users').select('id').execute(), [])
  t.match((await failure(restoreBackup(server.database.sql, file))).message, /never overwrites/)
})

test('a restored server has the story, the sessions and the undo, under a new epoch', async (t) => {
  t.equal(statSync(file).mode & 0o077, 0)
  const [before, { epoch }] = [await b.snapshot(), await b.api('GET /api/projects/:project')]
  t.deepEqual(await restoreBackup(empty.sql, file), { accounts: 1, projects: 1 })
  const restored = (b.server = await testServer({ database: empty }))
  t.teardown(() => restored.close())
  t.deepEqual(await b.snapshot(), before)
  t.notEqual((await b.api('GET /api/projects/:project')).epoch, epoch)
  t.deepEqual(await run.api('POST /api/runs/:run/undo'), { reversed: 1, left: [] })
  const { id } = await b.send({ type: 'note.trash', note: b.ids.Props })
  const latest = await empty.sql
    .selectFrom('cards')
    .select('id')
    .orderBy('position', 'desc')
    .executeTakeFirst()
  t.equal(latest.id, id, 'counters go on from where they were')
})

test('each uploaded file has a line of its own, however small those before it', (t) => {
  const lines = gunzipSync(readFileSync(file)).toString().split('\n')
  t.equal(lines.filter((line) => line.includes('audio/')).length, 3)
  t.end()
})

test('a week of daily backups is kept', async (t) => {
  for (const day of [1, 2, 3, 4, 5, 6, 7, 8, 8])
    await backUpDay(server.database.sql, folder, new Date(`2030-01-0${day}`))
  t.deepEqual(
    readdirSync(join(folder, 'backups')).sort(),
    [2, 3, 4, 5, 6, 7, 8].map((day) => `daily-2030-01-0${day}.backup`),
  )
})
