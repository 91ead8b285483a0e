import { sql as raw } from 'kysely'
import test from 'tape'
import { Rates } from '#src/accounts/rates.js'
import { testDatabase } from '../support/database.js'
import { failure } from '../support/server.js'

const { sql, close } = await testDatabase()
test.onFinish(close)

/** How many of `times` uses at once are let through, when they are dealt among `processes`. */
async function allowed(processes, kind, key, times) {
  const uses = Array.from({ length: times }, (_, turn) =>
    processes[turn % processes.length].consume(kind, key),
  )
  const refusals = (await Promise.all(uses.map(failure))).filter((error) => error?.code === 'rate_limited')
  return times - refusals.length
}

const counted = async () => (await raw`select sum(used) as used from rate_counts`.execute(sql)).rows[0].used

test('each kind allows its count, times the factor, across processes', async (t) => {
  const counts = { message: 40, undo: 20, test: 12, settings: 30, 'run-call': 900, 'connection-call': 300 }
  const processes = [new Rates(sql, 0.1), new Rates(sql, 0.1)]
  for (const [kind, count] of Object.entries(counts))
    t.equal(await allowed(processes, kind, 'ada', Math.round(count / 10) + 5), Math.round(count / 10), kind)
})

test('a refusal gives the wait and concerns only that person, until the window ends', async (t) => {
  const rates = new Rates(sql, 1)
  await allowed([rates], 'undo', 'ben', 20)
  const error = await failure(rates.consume('undo', 'ben'))
  t.equal(error.message, 'Too many undos: the limit is 20 in 10 minutes.')
  t.equal(error.remedy, 'Try again in 10 minutes.')
  t.equal((await rates.allowance('undo', 'ben')).left, 0)
  t.equal(await failure(rates.consume('undo', 'cy')), undefined)

  await sql
    .updateTable('rateCounts')
    .set({ endsAt: new Date(0) })
    .execute()
  t.equal(await allowed([rates], 'undo', 'ben', 25), 20)
  await new Rates(sql, 1).consume('undo', 'dee')
  t.equal(await counted(), 26, 'ended windows are cleared away')
})

test('an outside client’s calls are counted in blocks, and its refusals not at all', async (t) => {
  await sql.deleteFrom('rateCounts').execute()
  const [idle, busy] = [new Rates(sql, 1), new Rates(sql, 1)]
  await idle.consume('connection-call', 'desk')
  await idle.consume('connection-call', 'desk')
  t.equal(await counted(), 10)
  t.equal(await allowed([busy], 'connection-call', 'desk', 400), 290)
  t.equal(await allowed([idle], 'connection-call', 'desk', 400), 8)
  t.equal(await counted(), 310)
})
