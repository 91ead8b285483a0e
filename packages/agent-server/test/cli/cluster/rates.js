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

test('an outside client gets its allowance once, not once from each server', async (t) => {
  const { token } = await (await newBook(t)).client('ask')
  const results = await onBoth(110, ({ url }) => callTool(url, token, 'outline'))
  t.equal(results.filter(({ isError }) => !isError).length, 90)
  t.match(results.find(({ isError }) => isError).text, /the limit is 90 in 1 minute/)
})
