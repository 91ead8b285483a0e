import test from 'tape'
import { KeySeal } from '#src/models/keys.js'

const seal = new KeySeal('a secret of some length')
const binding = { userId: 'ada', address: 'https://models.example/v1' }
const key = 'sk-lighthouse-keeper-1234'

test('a sealed key opens, and never looks the same twice', (t) => {
  const sealed = seal.seal(key, binding)
  t.equal(seal.open(sealed, binding), key)
  t.equal(new KeySeal('a secret of some length').open(sealed, binding), key, 'in another process too')
  t.notEqual(seal.seal(key, binding), sealed)
  t.notOk(Buffer.from(sealed, 'base64').includes(key))
  t.end()
})

test('it opens for no other account, address or secret', (t) => {
  const sealed = seal.seal(key, binding)
  t.throws(() => seal.open(sealed, { ...binding, userId: 'ben' }), /cannot be decrypted/)
  t.throws(
    () => seal.open(sealed, { ...binding, address: 'https://models.example/v2' }),
    /cannot be decrypted/,
  )
  t.throws(
    () => new KeySeal('another secret entirely').open(sealed, binding),
    /AI_KEY_SECRET may have changed/,
  )
  t.end()
})

test('a change to any byte, or a cut at any length, is noticed', (t) => {
  const bytes = Buffer.from(seal.seal(key, binding), 'base64')
  const damaged = [...bytes.keys()].flatMap((at) => [
    Buffer.from(bytes.with(at, bytes[at] ^ 1)),
    bytes.subarray(0, at),
  ])
  const codes = damaged.map((copy) => {
    try {
      return seal.open(copy.toString('base64'), binding)
    } catch (error) {
      return error.code
    }
  })
  t.deepEqual([...new Set(codes)], ['no_model'])
  t.end()
})

test('with no secret, nothing is sealed', (t) => {
  t.throws(() => new KeySeal(undefined).seal(key, binding), /AI_KEY_SECRET is not set/)
  t.end()
})
