import { ModelAddress } from '@inkwarden/protocol'
import fc from 'fast-check'
import test from 'tape'
import { callerOf, isPublicAddress } from '#src/models/addresses.js'

// These functions only classify text. Nothing here opens a socket or asks a name server.

test('only addresses on the public internet are public', (t) => {
  const others = [
    ...['0.0.0.0', '127.0.0.1', '127.255.0.3', '10.1.2.3', '172.16.0.1', '172.31.255.255', '192.168.1.5'],
    ...[
      '100.64.0.1',
      '169.254.1.1',
      '168.63.129.16',
      '198.18.0.1',
      '203.0.113.9',
      '224.0.0.1',
      '255.255.255.255',
    ],
    ...['::', '::1', 'fe80::1', 'fe80::1%eth0', 'fd12::1', 'fec0::1', 'ff02::1', '2001:db8::1'],
    // IPv6 addresses that carry an IPv4 address: mapped, compatible, translated, NAT64, 6to4, Teredo.
    ...[
      '::ffff:127.0.0.1',
      '::ffff:a00:1',
      '::7f00:1',
      '::ffff:0:7f00:1',
      '64:ff9b::7f00:1',
      '2002:7f00:1::',
      '2001::1',
    ],
  ]
  for (const address of others) t.notOk(isPublicAddress(address), address)
  for (const address of ['11.0.0.1', '172.32.0.1', '100.128.0.1', '::ffff:11.0.0.1', '2a00::1']) {
    t.ok(isPublicAddress(address), address)
  }
  t.end()
})

test('an IPv4-mapped address is judged as the address in it', (t) => {
  const same = fc.property(fc.ipV4(), (ip) => isPublicAddress(`::ffff:${ip}`) === isPublicAddress(ip))
  t.doesNotThrow(() => fc.assert(same, { seed: 1, numRuns: 2_000 }))
  t.end()
})

test('the browser calls local addresses, however they are spelt, and no name server hears of them', async (t) => {
  const hosts = [
    ...[
      'localhost',
      'LOCALHOST.',
      'ollama.localhost',
      'study',
      'study.local',
      'box.lan',
      'box.home.arpa',
      'gpu.internal',
    ],
    ...['127.1', '2130706433', '0x7f.0.0.1', '0177.0.0.1', '[::1]', '[::ffff:127.0.0.1]', '192.168.1.5'],
  ]
  const resolve = async (name) => t.fail(`looked up ${name}`)
  for (const host of hosts) t.equal(await callerOf(`http://${host}:11434`, resolve), 'browser', host)
  t.equal(await callerOf('https://11.0.0.1/v1', resolve), 'server')
})

test('the server calls a name only if all its addresses are public', async (t) => {
  const callerWith = (...addresses) =>
    callerOf('https://models.example/v1', async () => addresses.map((address) => ({ address })))
  t.equal(await callerWith('11.0.0.1', '2a00::1'), 'server')
  t.equal(await callerWith('11.0.0.1', '10.0.0.1'), 'browser')
  t.equal(await callerWith('100.64.0.7'), 'browser')
  const unknown = () => Promise.reject(new Error('ENOTFOUND'))
  t.equal(await callerOf('https://models.example/v1', unknown), 'browser')
})

test('an address has one spelling, and holds no credentials', (t) => {
  t.equal(ModelAddress.parse(' HTTPS://Models.Example:443/v1// '), 'https://models.example/v1')
  t.equal(ModelAddress.parse('http://127.1:11434/'), 'http://127.0.0.1:11434')
  const refusals = {
    'https://ada:secret@models.example': /name or password/,
    'https://token@models.example': /name or password/,
    'https://models.example/v1?key=secret': /after \? or #/,
    'localhost:11434': /http:\/\//,
    'ftp://models.example': /http:\/\//,
    '': /http:\/\//,
  }
  for (const [text, reason] of Object.entries(refusals)) {
    t.match(ModelAddress.safeParse(text).error.issues[0].message, reason, text || 'nothing')
  }
  t.end()
})
