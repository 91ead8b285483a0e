// An editor that sends what the app's does for each key: the update, a checkpoint and the cursor.
import { once } from 'node:events'
import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import { WebSocket } from 'ws'
import * as sync from 'y-protocols/sync'
import * as Y from 'yjs'
import { prepare } from '../../scripts/prepare.js'

await prepare('packages')
const { noteMessages, noteSocketPath } = await import('@inkwarden/protocol')
const { fragmentName, schemaVersion } = await import('@inkwarden/protocol/document')

export const frame = (type, write) =>
  encoding.encode((to) => {
    encoding.writeVarUint(to, type)
    write(to)
  })
export const updateFrame = (update) => frame(noteMessages.sync, (to) => sync.writeUpdate(to, update))

export const socketTo = ({ url, cookie }, path) =>
  new WebSocket(url.replace('http', 'ws') + path, { headers: { cookie, origin: url } })
export const noteSocket = (person, address) =>
  socketTo(person, `${noteSocketPath(address)}?schema=${schemaVersion}`)

/** To stay cheap it takes in the note once, and of other people's typing reads only whose it is. */
export class Typist {
  doc = new Y.Doc()
  /** When each key was typed. A key's number is also its Yjs clock. */
  typedAt = []
  typed = ''
  /** How many keys the server has called saved. */
  saved = 0
  /** Why the socket closed, if it has. */
  lost
  onSaved = () => {}
  /** Told that another editor's keys have arrived, up to a number. */
  onPeer = () => {}

  /** `person` has the server's `url` and a `cookie`. */
  static async open(person, address) {
    const typist = new Typist()
    const socket = (typist.socket = noteSocket(person, address))
    socket.on('message', (bytes) => typist.#hear(decoding.createDecoder(bytes)))
    socket.on('error', (error) => (typist.lost ??= error.message))
    socket.on('close', (code) => (typist.lost ??= `code ${code}`))
    await once(socket, 'open')
    socket.send(frame(noteMessages.sync, (to) => sync.writeSyncStep1(to, typist.doc)))
    await Promise.race([once(socket, 'synced'), once(socket, 'close')])
    if (typist.lost) throw new Error(`The note did not open: ${typist.lost}`)
    typist.doc.on('update', (update) => socket.send(updateFrame(update)))
    return typist
  }

  get text() {
    return this.doc.getXmlFragment(fragmentName).toString()
  }

  /** Adds one character to the end of a paragraph. */
  type(key, paragraph = 0) {
    const text = this.doc.getXmlFragment(fragmentName).get(paragraph).get(0)
    const count = this.typedAt.push(performance.now())
    this.typed += key
    text.insert(text.length, key)
    this.socket.send(frame(noteMessages.checkpoint, (to) => encoding.writeVarUint(to, count)))
    const head = { item: { client: this.doc.clientID, clock: count - 1 }, assoc: -1 }
    const state = encoding.encode((to) => {
      for (const number of [1, this.doc.clientID, count]) encoding.writeVarUint(to, number)
      encoding.writeVarString(to, JSON.stringify({ cursor: { anchor: head, head } }))
    })
    this.socket.send(frame(noteMessages.awareness, (to) => encoding.writeVarUint8Array(to, state)))
  }

  #hear(decoder) {
    const type = decoding.readVarUint(decoder)
    if (type === noteMessages.signal) {
      const signal = JSON.parse(decoding.readVarString(decoder))
      if (signal.error) this.lost ??= signal.error.message
      for (; this.saved < signal.checkpoint; this.saved++)
        this.onSaved(performance.now() - this.typedAt[this.saved])
    }
    if (type !== noteMessages.sync) return
    const step = decoding.readVarUint(decoder)
    const payload = decoding.readVarUint8Array(decoder)
    if (step === sync.messageYjsSyncStep1) {
      this.socket.send(frame(noteMessages.sync, (to) => sync.writeSyncStep2(to, this.doc, payload)))
    } else if (step === sync.messageYjsSyncStep2) {
      Y.applyUpdate(this.doc, payload)
      this.socket.emit('synced')
    } else for (const [client, count] of Y.parseUpdateMeta(payload).to) this.onPeer(client, count)
  }
}
