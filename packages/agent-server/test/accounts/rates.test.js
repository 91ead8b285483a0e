import test from 'tape'
import { Rates } from '#src/accounts/rates.js'

const refusal = (promise) => promise.catch((error) => error)

test('each kind allows its count, times the factor', async (t) => {
  const counts = { message: 40, undo: 20, test: 12, settings: 30, 'run-call': 900, 'connection-call': 300 }
  for (const factor of [1, 0.5]) {
    const rates = new Rates(factor)
    for (const [kind, count] of Object.entries(counts)) {
      await rates.consume(kind, 'ada', count * factor)
      t.equal((await refusal(rates.consume(kind, 'ada')))?.code, 'rate_limited', `${kind} × ${factor}`)
    }
  }
})

test('a refusal gives the wait, and concerns only that person', async (t) => {
  const rates = new Rates(1)
  const error = await refusal(rates.consume('message', 'ada', 41))
  t.equal(error.message, 'Too many messages: the limit is 40 in 10 minutes.')
  t.equal(error.remedy, 'Try again in 10 minutes.')
  t.equal(await refusal(rates.consume('message', 'ben')), undefined)
})
