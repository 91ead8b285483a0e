import test from 'tape'
import { isLocal, originRefusal } from '#src/http/origins.js'

const published = 'https://write.example.com/room'

test('which Host and Origin are accepted', async (t) => {
  const cases = [
    ['localhost:4747', undefined, undefined, true],
    ['127.0.0.1:4747', 'http://127.0.0.1:4747', undefined, true],
    ['[::1]:4747', 'http://[::1]:4747', undefined, true],
    ['192.168.1.20:4747', 'http://192.168.1.20:4747', undefined, true],
    ['127.0.0.1:4747', 'http://127.0.0.1:8080', undefined, false],
    ['127.0.0.1:4747', 'https://other.example', undefined, false],
    ['127.0.0.1:4747', 'null', undefined, false],
    ['127.0.0.1:4747', '', undefined, false],
    ['rebound.example:4747', 'http://rebound.example:4747', undefined, false],
    ['localhost.rebound.example', undefined, undefined, false],
    ['127.0.0.1.rebound.example', undefined, undefined, false],
    [undefined, undefined, undefined, false],
    ['write.example.com', 'https://write.example.com', published, true],
    ['127.0.0.1:4747', 'https://write.example.com', published, true],
    ['localhost:4747', 'http://localhost:4747', published, true],
    ['write.example.com', 'http://write.example.com', published, false],
    ['write.example.com', 'https://blog.example.com', published, false],
    ['blog.example.com', undefined, published, false],
  ]
  for (const [host, origin, publicUrl, accepted] of cases) {
    t.equal(!originRefusal({ headers: { host, origin } }, publicUrl), accepted, `${host} from ${origin}`)
  }
})

test('who counts as being on this machine', async (t) => {
  const local = (remoteAddress, headers, publicUrl) =>
    isLocal({ socket: { remoteAddress }, headers: { host: 'localhost:4747', ...headers } }, publicUrl)
  t.ok(local('127.0.0.1'))
  t.ok(local('::ffff:127.0.0.1'))
  t.notOk(local('192.168.1.7'), 'a neighbour who claims to be calling localhost')
  t.notOk(local('127.0.0.1', { 'x-forwarded-for': '203.0.113.9' }))
  t.notOk(local('127.0.0.1', { host: '192.168.1.20' }))
  t.notOk(local('127.0.0.1', {}, published))
  t.notOk(isLocal({ socket: { remoteAddress: '::1' }, headers: { host: 'localhost' }, httpVersion: '1.0' }))
})
