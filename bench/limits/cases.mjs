// Inputs just under a limit, which must be taken, and far over one, which must be refused.
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { importLimits, limits, newId, noteMessageBytes } from '@inkwarden/protocol'
import * as encoding from 'lib0/encoding'
import * as Y from 'yjs'
import { docx, p, zipOf } from '../../packages/agent-server/test/transfer/packages.js'
import { frame, noteSocket, socketTo, updateFrame } from '../lib/typist.mjs'
import { prose } from '../load/room.mjs'

const MiB = 2 ** 20
const words = (length) => prose.repeat(Math.ceil(length / prose.length)).slice(0, length)
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at))
const emptyObjects = (bytes) => `[${'{},'.repeat(bytes / 3 - 100)}{}]`

function paragraphs(count, text) {
  const doc = new Y.Doc()
  const paragraph = () => {
    const element = new Y.XmlElement('paragraph')
    for (const [name, value] of Object.entries({ id: newId(), style: 'body', indent: 0 }))
      element.setAttribute(name, value)
    element.insert(0, [new Y.XmlText(text)])
    return element
  }
  doc.getXmlFragment('text').insert(0, times(count, paragraph))
  return Y.encodeStateAsUpdate(doc)
}

/** One client's empty paragraphs, each of which claims to be the first thing in the text. */
const rivals = (count, client = 7) =>
  encoding.encode((to) => {
    for (const number of [1, count, client, 0]) encoding.writeVarUint(to, number)
    encoding.writeUint8Array(to, Buffer.from('\x07\x01\x04text\x03\x09paragraph'.repeat(count)))
    encoding.writeVarUint(to, 0)
  })

/** Each case is a name, the answer that it must get, and a function from a stage to the answer that it got. */
export const cases = [
  [
    'JSON: 8 MB of empty objects',
    'too_large',
    ({ post, project }) => post(`${project}/commands`, `{"commands":${emptyObjects(8 * MiB)}}`),
  ],
  [
    'JSON: 99,000 wrong commands',
    'too_large',
    ({ post, project }) => post(`${project}/commands`, `{"commands":[${Array(99_000).fill(0)}]}`),
  ],
  [
    'JSON: nested a million deep',
    'too_large',
    ({ post, project }) => post(`${project}/commands`, '['.repeat(1e6) + ']'.repeat(1e6)),
  ],
  [
    'JSON: 100 MB',
    'too_large',
    ({ post, project }) => post(`${project}/commands`, Buffer.alloc(100 * MiB, ' ')),
  ],
  [
    'JSON: 200 MB, gzipped',
    'too_large',
    ({ post, project }) =>
      post(`${project}/commands`, gzipSync(Buffer.alloc(200 * MiB, ' '), { level: 1 }), {
        'content-encoding': 'gzip',
      }),
  ],
  [
    'MCP: 4 MB of empty objects',
    'too_large',
    ({ post, bearer }) => post('/mcp', emptyObjects(4 * MiB), bearer),
  ],
  [
    'MCP: 10,000 requests in one',
    'too_large',
    ({ post, bearer }) =>
      post(
        '/mcp',
        JSON.stringify(times(10_000, (id) => ({ jsonrpc: '2.0', id, method: 'tools/list' }))),
        bearer,
      ),
  ],
  [
    'MCP: 60,000 characters',
    'taken',
    async ({ tool, note }) => tool('write_text', { note: await note(), text: words(limits.writeCharacters) }),
  ],
  [
    'MCP: 20,000 paragraphs of one letter',
    'taken',
    async ({ tool, note }) => tool('write_text', { note: await note(), text: 'a\n\n'.repeat(20_000) }),
  ],
  [
    'MCP: 3 MB of text',
    'refused',
    async ({ tool, note }) => tool('write_text', { note: await note(), text: words(3 * MiB) }),
  ],
  [
    'Card: 8 notes of 60,000 characters and 100 aliases',
    'taken',
    ({ send }) =>
      send(
        ...times(8, (at) => ({
          type: 'note.create',
          note: newId(),
          parent: null,
          text: words(limits.writeCharacters),
          fields: {
            kind: 'character',
            title: `Full ${at}`,
            aliases: times(100, (each) => `Alias ${at} ${each}`),
          },
        })),
      ),
  ],
  [
    'Binder: 33 deep',
    'invalid_change',
    async ({ send }) => {
      let [parent, answer] = [null, 'taken']
      for (let depth = 0; depth <= limits.binderDepth && answer === 'taken'; depth++)
        answer = await send({
          type: 'note.create',
          parent,
          note: (parent = newId()),
          fields: { kind: 'folder', title: 'Deep' },
        })
      return answer
    },
  ],
  [
    'Picture: 100 MB',
    'too_large',
    ({ post, project }) =>
      post(`${project}/assets`, Buffer.alloc(100 * MiB), { 'content-type': 'application/octet-stream' }),
  ],

  ['Socket: a paste of 30,000 paragraphs', 'saved', ({ type }) => type(paragraphs(30_000, words(150)))],
  ['Socket: a message of 9 MiB', '1009', ({ type }) => type(new Uint8Array(noteMessageBytes + MiB))],
  ['Socket: 400,000 tiny items', 'too_large', ({ type }) => type(rivals(400_000))],
  [
    'Socket: 200,000 items that claim one place',
    'too_large',
    ({ type }) => type(rivals(100_000), rivals(100_000, 8)),
  ],
  [
    'Socket: a note filled past its limit',
    'too_large',
    ({ type }) => type(...times(3, () => paragraphs(700, words(10_000)))),
  ],
  [
    'Socket: 100,000 cursor moves',
    'saved',
    async ({ exchange, address }) => {
      const state = Buffer.from('\x01\x07\x01\x02{}')
      return exchange(
        await address(),
        Array(100_000).fill(frame(1, (to) => encoding.writeVarUint8Array(to, state))),
      )
    },
  ],
  [
    'Socket: asks for a long note 1,000 times and reads nothing',
    'dropped',
    async ({ person, address, exchange }) => {
      const long = await address()
      await exchange(long, [updateFrame(paragraphs(200, words(10_000)))])
      const socket = noteSocket(person, long).on('error', () => {})
      await once(socket, 'open')
      socket.pause()
      for (let count = 0; count < 1_000 && socket.readyState === socket.OPEN; count++) {
        socket.send(Uint8Array.of(0, 0, 1, 0))
        await delay(10)
      }
      const dropped = socket.readyState !== socket.OPEN
      socket.terminate()
      return dropped ? 'dropped' : 'kept'
    },
  ],
  [
    'Socket: 300 for one person',
    String(limits.sockets),
    async ({ person, projectId }) => {
      const sockets = times(300, () => socketTo(person, `/ws/projects/${projectId}`))
      const first = await Promise.all(
        sockets.map((socket) =>
          Promise.race([once(socket, 'message').then(() => 1), once(socket, 'close').then(() => 0)]),
        ),
      )
      await Promise.all(
        sockets.map((socket) => socket.readyState === socket.OPEN && (socket.close(), once(socket, 'close'))),
      )
      return String(first.filter(Boolean).length)
    },
  ],

  [
    'Model: a reply without end',
    'failed',
    ({ ask }) =>
      ask({
        paced: (async function* () {
          for (let count = 0; count < 2_000; count++) yield await delay(1, words(50_000))
        })(),
      }),
  ],
  [
    'Model: 100 MB on one line, and a sound reply to the retry',
    'done',
    ({ ask }) =>
      ask({ headers: { 'content-type': 'application/x-ndjson' }, body: Array(100).fill(words(MiB)) }),
  ],
  [
    'Model: arguments nested 100,000 deep',
    'failed',
    ({ ask }) => {
      const nested = '['.repeat(1e5) + ']'.repeat(1e5)
      return ask({
        text: `<tool_call>{"name":"search","arguments":{"query":"a","page":${nested}}}</tool_call>`,
      })
    },
  ],

  ['Import: 300 MB', 'too_large', ({ upload }) => upload('book.txt', Buffer.alloc(300 * MiB))],
  ['Import: 21 MB of text', 'too_large', ({ upload }) => upload('book.txt', words(importLimits.text + MiB))],
  ['Import: a million lines', 'too_large', ({ upload }) => upload('book.txt', 'A\n'.repeat(1e6))],
  [
    'Import: a zip bomb',
    'too_large',
    async ({ upload }) => upload('book.docx', await docx(p(' '.repeat(60 * MiB)))),
  ],
  [
    'Import: a zip in a zip, 30 deep',
    'bad_file',
    async ({ upload }) => {
      let zip = await zipOf({ 'book.txt': 'Words.' })
      for (let depth = 0; depth < 30; depth++) zip = await zipOf({ 'book.zip': zip })
      return upload('book.zip', zip)
    },
  ],
  [
    'Import: XML entities that multiply',
    'bad_file',
    async ({ upload }) => {
      const entities = times(9, (at) => `<!ENTITY e${at + 1} "${`&e${at};`.repeat(10)}">`).join('')
      return upload('book.docx', await docx(`<!DOCTYPE a [<!ENTITY e0 "ha">${entities}]>${p('&e9;')}`))
    },
  ],
  [
    'Import: XML nested 100,000 deep',
    'bad_file',
    async ({ upload }) => upload('book.docx', await docx('<w:sdt>'.repeat(1e5) + '</w:sdt>'.repeat(1e5))),
  ],
  [
    'Import: front matter nested 40,000 deep',
    'taken',
    ({ upload }) => upload('book.md', `---\na: ${'['.repeat(4e4)}${']'.repeat(4e4)}\n---\n\nWords.`),
  ],
  [
    'Import: quotations nested 100,000 deep',
    'taken',
    ({ upload }) => upload('book.md', `${'> '.repeat(1e5)}Words.`),
  ],
  [
    'Import: 10,001 chapters',
    'too_large',
    ({ upload }) =>
      upload('book.md', times(limits.notes + 1, (at) => `# Chapter ${at}\n\nWords.\n\n`).join('')),
  ],
  [
    'Project: 10,000 notes, and then one more',
    'too_large',
    async ({ server, workspace, post }) => {
      const form = new FormData()
      form.append(
        'file',
        new Blob(times(limits.notes, (at) => `# Chapter ${at + 1}\n\nWords.\n\n`)),
        'book.md',
      )
      const { projectId } = await server.upload(`/workspaces/${workspace}/imports?own=true`, form)
      const create = {
        type: 'note.create',
        note: newId(),
        parent: null,
        fields: { kind: 'note', title: 'More' },
      }
      return post(`/api/projects/${projectId}/commands`, JSON.stringify({ commands: [create] }))
    },
  ],
]
