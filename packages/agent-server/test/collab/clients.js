import { EventEmitter, once } from 'node:events'
import { noteMessages, noteSocketPath } from '@inkwarden/protocol'
import { fragmentName, schemaVersion } from '@inkwarden/protocol/document'
import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import { WebSocket } from 'ws'
import { WebsocketProvider } from 'y-websocket'
import * as Y from 'yjs'

export async function addressOf(story, title) {
  const { epoch } = await story.api('GET /api/projects/:project')
  return { projectId: story.projectId, branchId: 'main', noteId: story.ids[title], epoch }
}

export async function guest(story, role, name = 'Ben') {
  const person = await story.server.person(name)
  await story.server.share(story.owner, story.projectId, person, role)
  return person
}

/** `until(check)` resolves with the first truthy result of `check`, which is tried again after each `stir`. */
function watcher() {
  const events = new EventEmitter()
  return {
    stir: () => events.emit('stir'),
    async until(check) {
      let result
      while (!(result = check())) await once(events, 'stir', { signal: AbortSignal.timeout(60_000) })
      return result
    },
  }
}

/** A real y-websocket client on a note, closed when the test ends. It is ready once it has synced or been closed. */
export async function noteClient(
  t,
  url,
  person,
  address,
  { schema = schemaVersion, doc = new Y.Doc() } = {},
) {
  class SignedIn extends WebSocket {
    constructor(target) {
      super(target, { headers: { cookie: person?.cookie ?? '', origin: url } })
    }
  }
  const provider = new WebsocketProvider(url.replace('http', 'ws'), noteSocketPath(address).slice(1), doc, {
    WebSocketPolyfill: SignedIn,
    params: { schema },
    disableBc: true,
  })
  t.teardown(() => (provider.destroy(), doc.destroy()))

  const { stir, until } = watcher()
  const signals = []
  const closes = []
  provider.messageHandlers[noteMessages.signal] = (_reply, decoder) => {
    signals.push(JSON.parse(decoding.readVarString(decoder)))
    stir()
  }
  provider.on('connection-close', (event) => (closes.push(event?.code), stir()))
  provider.on('sync', stir)
  provider.awareness.on('change', stir)
  doc.on('update', stir)

  let checkpoints = 0
  const paragraph = (index = 0) => doc.getXmlFragment(fragmentName).get(index).get(0)
  const client = {
    ...{ doc, provider, signals, closes, until, paragraph },
    text: (index) =>
      paragraph(index)
        .toDelta()
        .map(({ insert }) => insert)
        .join(''),
    type: (words, index) => paragraph(index).insert(paragraph(index).length, words, {}),
    signal: (type) => until(() => signals.findLast((signal) => signal.type === type)),
    readOnly: () => signals.findLast(({ type }) => type === 'access').readOnly?.code ?? null,

    /** Asks whether all is committed. Resolves with the server's answer: `saved`, `refused` or `closed`. */
    save() {
      const from = signals.length
      const checkpoint = ++checkpoints
      const message = encoding.encode((to) =>
        [noteMessages.checkpoint, checkpoint].forEach((n) => encoding.writeVarUint(to, n)),
      )
      provider.ws.send(message)
      return until(() =>
        signals.slice(from).find((signal) => signal.error ?? signal.checkpoint === checkpoint),
      )
    },

    point(offset, more = {}) {
      const head = Y.createRelativePositionFromTypeIndex(paragraph(), offset)
      provider.awareness.setLocalState({ cursor: { anchor: head, head }, ...more })
    },

    /** Everyone else, as `name@offset` in their paragraph. */
    others: () =>
      [...provider.awareness.getStates()]
        .filter(([id]) => id !== doc.clientID)
        .map(([, { user, cursor }]) => {
          const head = cursor && Y.createRelativePositionFromJSON(cursor.head)
          return `${user.name}@${head && Y.createAbsolutePositionFromRelativePosition(head, doc)?.index}`
        })
        .sort()
        .join(' '),
    sees: (others) => until(() => client.others() === others),
  }
  await until(() => provider.synced || closes.length > 0)
  return client
}

/** A bare socket, closed when the test ends. `closed` gives its close code. */
export function bareSocket(t, url, path, person, { origin = url, ...options } = {}) {
  const headers = { cookie: person?.cookie ?? '', origin }
  const socket = new WebSocket(url.replace('http', 'ws') + path, { headers, ...options })
  const { stir, until } = watcher()
  const messages = []
  socket.on('message', (data, binary) => (messages.push(binary ? data : JSON.parse(data)), stir()))
  socket.on('error', (error) => (socket.error = error))
  t.teardown(() => socket.terminate())
  return Object.assign(socket, {
    messages,
    until,
    closed: new Promise((resolve) => socket.on('close', resolve)),
  })
}
