import { noteMessages, type NoteSignal } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import * as sync from 'y-protocols/sync'
import * as Y from 'yjs'
import { checkUpdate } from './update-reader.js'

/** One client's entry in an awareness update. A null state says that it has left. */
export interface AwarenessEntry<State = unknown> {
  client: number
  state: State | null
}

export type ClientFrame =
  | { type: 'state-vector'; vector: Uint8Array }
  /** `whole`: it answers the server's state vector, and so holds everything that the server lacks. */
  | { type: 'update'; update: Uint8Array; whole: boolean }
  | { type: 'awareness'; entries: AwarenessEntry[] }
  | { type: 'checkpoint'; checkpoint: number }

/** For a state vector, and for cursors, which a client echoes for everyone in its room. */
const smallBytes = 256 * 1024

function small(payload: Uint8Array): Uint8Array {
  if (payload.length <= smallBytes) return payload
  throw new InkwardenError('too_large', `Cursors and state vectors take at most ${smallBytes / 1024} KiB.`)
}

/** Throws `too_large` past a limit, and `bad_request` for any other bytes that are no message of a note socket. */
export function readFrame(bytes: Uint8Array): ClientFrame {
  try {
    // lib0 reads lengths against the underlying buffer, which ws shares between messages.
    return decodeFrame(decoding.createDecoder(new Uint8Array(bytes)))
  } catch (cause) {
    if (cause instanceof InkwardenError) throw cause
    throw new InkwardenError('bad_request', 'The editor sent a message that the server cannot read.', {
      cause,
    })
  }
}

function decodeFrame(decoder: decoding.Decoder): ClientFrame {
  const type = decoding.readVarUint(decoder)
  if (type === noteMessages.checkpoint)
    return { type: 'checkpoint', checkpoint: decoding.readVarUint(decoder) }
  if (type === noteMessages.awareness) {
    return { type: 'awareness', entries: decodeAwareness(small(decoding.readVarUint8Array(decoder))) }
  }
  if (type !== noteMessages.sync) throw new RangeError(`Unknown message type ${type}`)

  const step = decoding.readVarUint(decoder)
  const payload = decoding.readVarUint8Array(decoder)
  if (step === sync.messageYjsSyncStep1) {
    Y.decodeStateVector(small(payload))
    return { type: 'state-vector', vector: payload }
  }
  if (step > sync.messageYjsUpdate) throw new RangeError(`Unknown sync step ${step}`)
  checkUpdate(payload)
  return { type: 'update', update: payload, whole: step === sync.messageYjsSyncStep2 }
}

export function decodeAwareness(update: Uint8Array): AwarenessEntry[] {
  const decoder = decoding.createDecoder(update)
  const entries: AwarenessEntry[] = []
  for (let left = decoding.readVarUint(decoder); left > 0; left--) {
    const client = decoding.readVarUint(decoder)
    decoding.readVarUint(decoder)
    entries.push({ client, state: JSON.parse(decoding.readVarString(decoder)) })
  }
  return entries
}

let clock = 0

/**
 * A client ignores a state whose clock it has seen, even one that it forgot on losing its connection. So the
 * server stamps each update afresh, with the time, which also rises from one process to the next.
 */
export function encodeAwareness(entries: AwarenessEntry[]): Uint8Array {
  clock = Math.max(clock + 1, Date.now() * 1000)
  return encoding.encode((encoder) => {
    encoding.writeVarUint(encoder, entries.length)
    for (const { client, state } of entries) {
      encoding.writeVarUint(encoder, client)
      encoding.writeVarUint(encoder, clock)
      encoding.writeVarString(encoder, JSON.stringify(state))
    }
  })
}

function frame(type: number, write: (encoder: encoding.Encoder) => void): Uint8Array {
  return encoding.encode((encoder) => {
    encoding.writeVarUint(encoder, type)
    write(encoder)
  })
}

export const frames = {
  stateVector: (doc: Y.Doc): Uint8Array => frame(noteMessages.sync, (to) => sync.writeSyncStep1(to, doc)),
  missing: (doc: Y.Doc, vector: Uint8Array): Uint8Array =>
    frame(noteMessages.sync, (to) => sync.writeSyncStep2(to, doc, vector)),
  update: (update: Uint8Array): Uint8Array => frame(noteMessages.sync, (to) => sync.writeUpdate(to, update)),
  awareness: (entries: AwarenessEntry[]): Uint8Array =>
    frame(noteMessages.awareness, (to) => encoding.writeVarUint8Array(to, encodeAwareness(entries))),
  signal: (signal: NoteSignal): Uint8Array =>
    frame(noteMessages.signal, (to) => encoding.writeVarString(to, JSON.stringify(signal))),
}
