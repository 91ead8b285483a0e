import assert from 'node:assert/strict'
import { once } from 'node:events'
import { limits, noteMessageBytes, noteSocketPath, Story } from '@inkwarden/protocol'
import { schemaVersion } from '@inkwarden/protocol/document'
import fc from 'fast-check'
import * as encoding from 'lib0/encoding'
import test from 'tape'
import * as Y from 'yjs'
import { frames, readFrame } from '#src/collab/frames.js'
import { checkCounts } from '#src/ledger/counts.js'
import { applyTyping } from '#src/text/typed.js'
import { checkShape, countDocWords, readBlocks } from '#src/text/index.js'
import { book } from '../support/book.js'
import { testServer } from '../support/server.js'
import { asEditorReads, fork, note } from '../text/notes.js'
import { misdeed, updateFrom } from './misdeeds.js'
import { addressOf, bareSocket, noteClient } from './clients.js'
import { fuzzing } from '../../../../test/support/fuzz.js'

const server = await testServer()
const story = await book(server)
const address = await addressOf(story, 'Harbour')
test.onFinish(() => server.close())

/** An update of so many collected items, each of two bytes. */
const crumbs = (count) =>
  encoding.encode((to) => {
    for (const number of [1, count, 7, 0]) encoding.writeVarUint(to, number)
    encoding.writeUint8Array(to, Buffer.alloc(2 * count, Uint8Array.of(0, 1)))
    encoding.writeVarUint(to, 0)
  })

test('any bytes are either read or refused as a bad request', (t) => {
  const start = fc.constantFrom([], [0], [0, 0], [0, 1], [0, 2], [1], [101])
  const property = fc.property(start, fc.uint8Array({ maxLength: 40 }), fc.boolean(), (head, body, sized) => {
    try {
      return Boolean(readFrame(Uint8Array.from([...head, ...(sized ? [body.length] : []), ...body])).type)
    } catch (error) {
      return error.code === 'bad_request'
    }
  })
  t.doesNotThrow(() => fc.assert(property, fuzzing(5_000)))
  t.end()
})

test('a bad message closes its own socket and harms nothing else', async (t) => {
  const ada = await noteClient(t, server.url, story.owner, address)
  for (const [what, message, code] of [
    ['nothing', Buffer.alloc(0), 4400],
    ['text', 'hello', 4400],
    ['a cut-off update', frames.update(Y.encodeStateAsUpdate(ada.doc).slice(0, 20)), 4400],
    ['a length past the end', Uint8Array.of(0, 2, 200, 200, 3), 4400],
    ['awareness that is not JSON', Uint8Array.of(1, 5, 1, 1, 1, 1, 123), 4400],
    ['endless cursors', frames.awareness([{ client: 1, state: 'x'.repeat(300_000) }]), 4413],
    ['too many pieces', frames.update(crumbs(limits.updatePieces + 1)), 4413],
    ['too much', Buffer.alloc(noteMessageBytes + 1), 1009],
  ]) {
    const socket = bareSocket(
      t,
      server.url,
      `${noteSocketPath(address)}?schema=${schemaVersion}`,
      story.owner,
    )
    await once(socket, 'open')
    socket.send(message)
    t.equal(await socket.closed, code, what)
  }
  t.equal((await ada.save()).type, 'saved')
  t.equal(await story.text('Harbour'), 'Tar and salt.')
})

test('a change that other editors could not read is refused, and they never see it', async (t) => {
  const [ada, other] = await Promise.all([1, 2].map(() => noteClient(t, server.url, story.owner, address)))
  ada.doc.getXmlFragment('text').push([new Y.XmlElement('table')])
  const { type, error } = await ada.save()
  t.deepEqual([type, error.code], ['refused', 'bad_request'])
  await other.save()
  t.equal(other.doc.getXmlFragment('text').length, 1)
})

/** Two people's deletions can also leave a note with no block, and the editor then makes one. */
const readable = (doc) => doc.getXmlFragment('text').length === 0 || asEditorReads(doc)

const sample = 'Tar and **salt**.[^1]\n\n* * *\n\n# Rope\n\n[^1]: Coarse.'

test('an update that passes the checks leaves a note that every reader can read, and reads alike', (t) => {
  const original = note(sample)
  let passed = 0
  const property = fc.property(misdeed, (deed) => {
    const doc = fork(original)
    // What is remembered of each block must not outlive a change to it.
    checkShape(doc)
    countDocWords(doc)
    const stored = []
    doc.on('update', (update) => stored.push(update))
    try {
      applyTyping(doc, [readFrame(frames.update(updateFrom(original, deed))).update])
      if (doc.store.pendingStructs ?? doc.store.pendingDs) return
      checkShape(doc)
    } catch (error) {
      return assert.match(error.code, /bad_request|too_large/)
    }
    passed++
    const loaded = fork(original)
    for (const update of stored) Y.applyUpdate(loaded, update)
    readable(loaded)
    assert.equal(JSON.stringify(readBlocks(loaded, 'proposed')), JSON.stringify(readBlocks(doc, 'proposed')))
    assert.equal(countDocWords(loaded), countDocWords(doc))
  })
  fc.assert(property, fuzzing(500))
  t.ok(passed > 20)
  t.end()
})

test('while one socket sends anything at all, others in the project keep typing and are saved', async (t) => {
  const shared = await book(server, {
    seed: [
      ['Target', 'note', 'Rope.'],
      ['Calm', 'note', 'Go'],
    ],
  })
  const [target, calm] = await Promise.all(['Target', 'Calm'].map((title) => addressOf(shared, title)))
  const ada = await noteClient(t, server.url, shared.owner, calm)
  const path = `${noteSocketPath(target)}?schema=${schemaVersion}`
  const { doc: stored, close } = await server.services.authority.typing.open(shared.owner.id, target)
  t.teardown(close)
  const property = fc.asyncProperty(misdeed, fc.option(fc.uint8Array()), async (deed, junk) => {
    const socket = bareSocket(t, server.url, path, shared.owner)
    await socket.until(() => socket.messages.length > 0)
    const whole = frames.update(updateFrom(stored, deed)).with(1, 1)
    for (const message of [whole, junk ?? Uint8Array.of(101, 1), Uint8Array.of(101, 1)]) socket.send(message)
    ada.type('o')
    assert.equal((await ada.save()).type, 'saved')
    await socket.until(() => socket.messages.some((bytes) => /"type":"(saved|refused|closed)"/.test(bytes)))
    assert.ok(!socket.messages.some((bytes) => bytes.includes('"internal"')))
    socket.terminate()
    readable(fork(stored))
  })
  await fc.assert(property, { ...fuzzing(20), endOnFailure: true })
  t.equal(await shared.text('Calm'), ada.text())
  t.deepEqual(ada.closes, [])
})

test('in a commit that several share, a refusal costs the others nothing', async (t) => {
  const stories = [await book(server), await book(server)]
  const sessions = []
  for (const each of [0, 0, 0, 1].map((at) => stories[at]))
    sessions.push(
      await server.services.authority.typing.open(each.owner.id, await addressOf(each, 'Harbour')),
    )
  t.teardown(() => sessions.forEach(({ close }) => close()))
  const typing = (words) => (doc) => doc.getXmlFragment('text').get(0).get(0).insert(words.length, words)
  const deeds = [typing('1'), typing('22'), (doc) => doc.getMap('other').set('a', 1), typing('333')]
  const results = await Promise.allSettled(
    sessions.map(({ doc, submit }, at) => submit(updateFrom(doc, { acts: [deeds[at]] }))),
  )
  t.deepEqual(
    results.map(({ reason }) => reason?.code),
    [undefined, undefined, 'bad_request', undefined],
  )
  t.equal(await stories[0].text('Harbour'), 'T1a22r and salt.')
  t.equal(await stories[1].text('Harbour'), 'Tar333 and salt.')
})

test('a note cannot outgrow its limit, even by its formatting', async (t) => {
  const full = await book(server)
  const session = await server.services.authority.typing.open(full.owner.id, await addressOf(full, 'Harbour'))
  t.teardown(session.close)
  const text = (doc) => doc.getXmlFragment('text').get(0).get(0)
  const link = { link: { href: 'x'.repeat(limits.noteBytes) } }
  const refusal = await session
    .submit(updateFrom(session.doc, { acts: [(doc) => text(doc).insert(0, 'A', link)] }))
    .catch((error) => error)
  t.deepEqual([refusal.code, await full.text('Harbour')], ['too_large', 'Tar and salt.'])
})

test('one person has only so many sockets, and a closed one makes room', async (t) => {
  const own = await book(server)
  const open = () => bareSocket(t, server.url, `/ws/projects/${own.projectId}`, own.owner)
  const sockets = Array.from({ length: limits.sockets }, open)
  await Promise.all(sockets.map((socket) => socket.until(() => socket.messages.length > 0)))
  t.equal(await open().closed, 4503)
  sockets[0].close()
  await sockets[0].closed
  const next = open()
  t.ok(await next.until(() => next.messages.length > 0))
})

test('JSON is measured before it is parsed, and what is in its strings does not count', async (t) => {
  const send = (extra) =>
    story.owner.api('PATCH /api/account', { body: { name: 'Ada', extra } }).then(
      () => 'taken',
      ({ message }) => message,
    )
  const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth))
  t.equal(await send(nested(limits.jsonDepth - 1)), 'taken')
  t.match(await send(nested(limits.jsonDepth)), /nested more than 64 deep/)
  t.match(await send(Array(limits.jsonValues).fill(0)), /more than 100,000 values/)
  t.equal(await send(['\\', '"[{,'.repeat(limits.jsonValues)]), 'taken')
})

test('a project with all the notes that it may have takes other records, and no other note', (t) => {
  const row = (id, type) => ({ id, data: { id, type } })
  const full = new Story().with(Array.from({ length: limits.notes }, (_, at) => row(`n${at}`, 'note')))
  const add = (...rows) => checkCounts(full, full.with(rows), rows)
  t.doesNotThrow(() => add(row('n1', 'note'), row('new', 'comment')))
  t.throws(() => add(row('new', 'note')), /at most 10,000 notes/)
  t.end()
})
