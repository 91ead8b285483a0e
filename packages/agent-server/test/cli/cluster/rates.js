import test from 'tape'
import { callTool } from '../../support/book.js'
import { post } from '../../support/server.js'
import { fixtures, newBook, one, two } from './stage.js'

const onBoth = (times, send) =>
  Promise.all(Array.from({ length: times }, (_, index) => send([one, two][index % 2])))

test('wrong passwords sent to both servers at once are counted exactly, by the forwarded address', async (t) => {
  const { email, password } = await fixtures.person()
  const attempt = ({ url }, password, from) =>
    post(`${url}/api/session`, { email, password }, { 'x-forwarded-for': from })
  const answers = await onBoth(12, (server) => attempt(server, 'not the password', '127.0.0.4'))
  const statuses = answers.map(({ status }) => status).sort()
  t.deepEqual(statuses, [...Array(3).fill(401), ...Array(9).fill(429)])
  t.equal((await attempt(two, password, '127.0.0.5')).status, 200)
})

test('OAuth authorisations share one count, and no forwarded address is believed by default', async (t) => {
  const authorize = async ({ url }, from = '127.0.0.6') => {
    const response = await fetch(`${url}/mcp/authorize`, { headers: { 'x-forwarded-for': from } })
    return response.text().then(() => response.status)
  }
  t.equal((await onBoth(95, authorize)).filter((status) => status === 429).length, 5)
  await authorize(fixtures, '127.0.0.7')
  const { count, left } = await fixtures.services.rates.allowance('authorization', '127.0.0.7')
  t.equal(left, count)
})

test('an outside client gets its allowance once, not once from each server', async (t) => {
  const { token } = await (await newBook(t)).client('ask')
  // A server reserves three at a time, and each is sent a multiple of that, so that none are left unused.
  const results = await onBoth(2 * 54, ({ url }) => callTool(url, token, 'outline'))
  t.equal(results.filter(({ isError }) => !isError).length, 90)
  t.match(results.find(({ isError }) => isError).text, /the limit is 90 in 1 minute/)
})
