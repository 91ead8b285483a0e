import { once } from 'node:events'
import { createServer } from 'node:http'
import test from 'tape'
import { isPublicAddress } from '#src/models/addresses.js'
import { Outbound } from '#src/models/outbound.js'

/** A loopback server that counts its connections. Every request in this file is aimed at one of these. */
async function listener(t, answer = (_request, response) => response.end('hello')) {
  const server = createServer(answer).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const seen = { port: server.address().port, connections: 0 }
  server.on('connection', () => seen.connections++)
  t.teardown(() => server.close().closeAllConnections())
  return seen
}

const loopback = async () => [{ address: '127.0.0.1', family: 4 }]

function outbound(t, allows, resolve = loopback) {
  const way = new Outbound(allows, resolve)
  t.teardown(() => way.close())
  return way
}

const failure = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  )

test('a private address is refused before any connection is made', async (t) => {
  const server = await listener(t)
  const { fetch } = outbound(t, isPublicAddress)
  for (const host of ['127.0.0.1', '2130706433', '[::ffff:127.0.0.1]', 'localhost', 'models.example']) {
    for (const scheme of ['http', 'https']) {
      const error = await failure(fetch(`${scheme}://${host}:${server.port}/`))
      t.equal(error?.code, 'address_refused', `${scheme}://${host}`)
    }
  }
  t.equal(server.connections, 0)
})

test('the address that was checked is the one connected to', async (t) => {
  const server = await listener(t)
  let lookups = 0
  const checked = []
  const { fetch } = outbound(
    t,
    (address) => checked.push(address) > 0,
    () => (lookups++, loopback()),
  )
  t.equal(await (await fetch(`http://models.example:${server.port}/`)).text(), 'hello')
  t.deepEqual({ lookups, checked }, { lookups: 1, checked: ['127.0.0.1'] })
})

test('one refused address among a name’s answers refuses the name', async (t) => {
  const server = await listener(t)
  const both = async () => [...(await loopback()), { address: '::ffff:127.0.0.1', family: 6 }]
  const { fetch } = outbound(t, (address) => address === '127.0.0.1', both)
  t.equal((await failure(fetch(`http://models.example:${server.port}/`)))?.code, 'address_refused')
  t.equal(server.connections, 0)
})

test('a redirect is named and not followed, so the key goes nowhere else', async (t) => {
  const elsewhere = await listener(t)
  const location = `http://127.0.0.1:${elsewhere.port}`
  const server = await listener(t, (request, response) =>
    response.writeHead(Number(request.url.slice(1)), { location }).end(),
  )
  const { fetch } = outbound(t, () => true)
  for (const status of [301, 302, 303, 307, 308]) {
    const init = { method: 'POST', headers: { 'x-api-key': 'secret' }, body: '{}', redirect: 'follow' }
    const error = await failure(fetch(`http://127.0.0.1:${server.port}/${status}`, init))
    t.equal(error?.code, 'address_refused', String(status))
    t.ok(error.message.includes(location))
  }
  t.equal(elsewhere.connections, 0)
})

test('a name that cannot be found is a connection failure, not a refusal', async (t) => {
  const { fetch } = outbound(t, isPublicAddress, () => Promise.reject(new Error('not found')))
  t.equal((await failure(fetch('http://models.example/')))?.cause.message, 'not found')
})
