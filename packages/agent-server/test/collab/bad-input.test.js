import { once } from 'node:events'
import { noteMessageBytes, noteSocketPath } from '@inkwarden/protocol'
import { schemaVersion } from '@inkwarden/protocol/document'
import fc from 'fast-check'
import test from 'tape'
import * as Y from 'yjs'
import { frames, readFrame } from '#src/collab/frames.js'
import { book } from '../support/book.js'
import { testServer } from '../support/server.js'
import { addressOf, bareSocket, noteClient } from './clients.js'

const server = await testServer()
const story = await book(server)
const address = await addressOf(story, 'Harbour')
test.onFinish(() => server.close())

test('any bytes are either read or refused as a bad request', (t) => {
  const start = fc.constantFrom([], [0], [0, 0], [0, 1], [0, 2], [1], [101])
  const property = fc.property(start, fc.uint8Array({ maxLength: 40 }), fc.boolean(), (head, body, sized) => {
    try {
      return Boolean(readFrame(Uint8Array.from([...head, ...(sized ? [body.length] : []), ...body])).type)
    } catch (error) {
      return error.code === 'bad_request'
    }
  })
  t.doesNotThrow(() => fc.assert(property, { seed: 7, numRuns: 5_000 }))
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
