import { sql as raw } from 'kysely'
import test from 'tape'
import { migrate } from '#src/db/migrate.js'
import { secret } from '#src/db/secrets.js'
import { published } from '../support/bus.js'
import { testDatabase } from '../support/database.js'

const database = await testDatabase()
const { sql, bus } = database
test.onFinish(() => database.close())

test('values come back the same from either engine', async (t) => {
  const bytes = new Uint8Array([0, 255, 92])
  const document = { snake_case: { inner_key: 'a\u0000b' } }
  const { rows } = await raw`
    select ${2 ** 40}::bigint as big_number, ${bytes}::bytea as bytes, ${JSON.stringify(document)}::json as document,
      ${new Date(1e12)}::timestamptz as moment`.execute(sql)
  t.deepEqual(rows, [{ bigNumber: 2 ** 40, bytes, document, moment: new Date(1e12) }])
})

test('concurrent transactions lose no update, and a failed one leaves nothing', async (t) => {
  await sql.insertInto('secrets').values({ name: 'count', value: '0' }).execute()
  const read = (on) => on.selectFrom('secrets').select('value').where('name', '=', 'count')
  const add = (fail) =>
    sql.transaction().execute(async (tx) => {
      const { value } = await read(tx).forUpdate().executeTakeFirstOrThrow()
      await tx
        .updateTable('secrets')
        .set({ value: String(Number(value) + 1) })
        .where('name', '=', 'count')
        .execute()
      if (fail) await raw`select 1 / 0`.execute(tx)
    })
  await Promise.allSettled(Array.from({ length: 60 }, (_, index) => add(index % 3 === 0)))
  t.deepEqual(await read(sql).execute(), [{ value: '40' }])
})

test('a queue of queries lets other work in', async (t) => {
  let answered = 0
  const queries = Array.from({ length: 100 }, () => raw`select 1`.execute(sql).then(() => answered++))
  await queries[0]
  await new Promise(setImmediate)
  t.ok(answered < 100, 'the event loop turned before they were all answered')
  await Promise.all(queries)
})

test('a message is delivered only if its transaction commits', async (t) => {
  const send = (runId, fail) =>
    sql.transaction().execute(async (tx) => {
      await bus.publish(tx, { type: 'stop', runId })
      if (fail) throw new Error('rolled back')
    })
  const messages = await published(database, () =>
    Promise.allSettled([send('lost', true), send('kept “é”', false)]),
  )
  t.deepEqual(messages, [{ type: 'stop', runId: 'kept “é”' }])
})

test('a listener that throws does not keep a message from the others', async (t) => {
  t.teardown(
    bus.subscribe(({ runId }) => {
      if (runId === 'hard') throw new Error('This failure is expected.')
    }),
  )
  const messages = await published(database, () => bus.publish(sql, { type: 'stop', runId: 'hard' }))
  t.equal(messages.length, 1)
})

test('a secret is made once', async (t) => {
  const values = await Promise.all(Array.from({ length: 5 }, () => secret(sql, 'one')))
  t.equal(new Set(values).size, 1)
  t.notEqual(await secret(sql, 'two'), values[0])
})

test('migrating again changes nothing, and a newer database is refused', async (t) => {
  const before = await secret(sql, 'one')
  await migrate(sql)
  t.equal(await secret(sql, 'one'), before)
  await raw`insert into inkwarden_migrations select max(version) + 1 from inkwarden_migrations`.execute(sql)
  t.match(await migrate(sql).catch(String), /A newer Inkwarden wrote this database/)
})
