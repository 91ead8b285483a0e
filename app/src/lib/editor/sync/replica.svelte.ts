import { noteMessages, noteSocketPath, type Collaborator, type NoteSignal } from '@inkwarden/protocol'
import { fragmentName, schemaVersion } from '@inkwarden/protocol/document'
import { InkwardenError, type ErrorBody } from '@inkwarden/protocol/run'
import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import type { IndexeddbPersistence } from 'y-indexeddb'
import type { Awareness } from 'y-protocols/awareness'
import { WebsocketProvider } from 'y-websocket'
import * as Y from 'yjs'
import { cacheName, cacheWritten, emptyCache, openCache, type Holding } from './cache'

const messageTooBig = 1009

export interface ReplicaListener {
  /** The server's text has arrived, on each connection. */
  synced(): void
  /** `unsaved` or `ended` has changed. */
  changed(): void
  /** This replica holds something that the server will not take. It has stopped syncing. */
  refused(error: ErrorBody): void
}

/** This tab's copy of a note's text, with its cache in the browser and its socket to the server. */
export class Replica {
  readonly doc = new Y.Doc()
  readonly fragment = this.doc.getXmlFragment(fragmentName)
  /** There is text to show, from the cache or from the server. */
  loaded = $state(false)
  connection: 'connecting' | 'synced' | 'offline' = $state('connecting')
  /** It holds something that the server has not confirmed. That includes a cache, until the server has seen it. */
  unsaved = $state(false)
  /** Something has been typed into it, as opposed to loaded. */
  typed = $state(false)
  /** Why the server takes no typing. Undefined until it has said. */
  readOnly: ErrorBody | null | undefined = $state.raw()
  /** Why the socket has closed for good. */
  ended: ErrorBody | undefined = $state.raw()
  /** The server has no room for what is typed. It is kept here, and offered again until there is. */
  noRoom: ErrorBody | undefined = $state.raw()
  /** False where the browser allows no storage, so that unsaved typing would not survive a reload. */
  cached = $state(true)
  /** The latest changes may not have reached the cache yet. */
  caching = $state(false)
  collaborators: Collaborator[] = $state.raw([])

  readonly #provider: WebsocketProvider
  readonly #listener: ReplicaListener
  readonly #cache: Promise<IndexeddbPersistence | undefined>
  /** Counts local changes. The server answers a checkpoint with this number once they are committed. */
  #changes = 0
  #cacheTimer: ReturnType<typeof setTimeout> | undefined
  /** The reason that the server gave just before closing the socket. */
  #farewell: ErrorBody | undefined

  constructor(holding: Holding, listener: ReplicaListener) {
    this.#listener = listener
    const server = location.origin.replace(/^http/, 'ws')
    const provider = (this.#provider = new WebsocketProvider(
      server,
      noteSocketPath(holding).slice(1),
      this.doc,
      {
        connect: false,
        params: { schema: String(schemaVersion) },
        // Tabs would otherwise show each other typing that the server has not stored, and may refuse.
        disableBc: true,
      },
    ))
    provider.messageHandlers[noteMessages.signal] = (_reply, decoder) =>
      this.#hear(JSON.parse(decoding.readVarString(decoder)) as NoteSignal)
    provider.on('sync', (synced) => synced && this.#synced())
    provider.on('connection-close', (event) => this.#dropped(event))
    provider.awareness.on('change', () => this.#countHeads())
    // Yjs tidies formatting with no origin. That is not typing, and each replica does it for itself.
    this.doc.on('update', (_update, origin) => origin !== provider && origin !== null && this.#changed())

    this.#cache = openCache(cacheName(holding), this.doc).catch(() => void (this.cached = false))
    void this.#cache.then(() => {
      if (this.doc.isDestroyed) return
      this.loaded = this.fragment.length > 0
      provider.connect()
    })
  }

  get awareness(): Awareness {
    return this.#provider.awareness
  }

  async forgetCache(): Promise<void> {
    const cache = await this.#cache
    if (cache) await emptyCache(cache)
  }

  destroy(): void {
    clearTimeout(this.#cacheTimer)
    this.#provider.destroy()
    this.doc.destroy()
  }

  #changed(): void {
    this.#changes++
    this.typed = this.loaded
    this.#askIfSaved()
    this.#setUnsaved(true)
    this.caching = true
    clearTimeout(this.#cacheTimer)
    // After a pause, so that the status does not flicker with every key.
    this.#cacheTimer = setTimeout(() => void this.#confirmCached(this.#changes), 300)
  }

  async #confirmCached(changes: number): Promise<void> {
    const cache = await this.#cache
    if (cache) await cacheWritten(cache).catch(() => void (this.cached = false))
    if (changes === this.#changes) this.caching = false
  }

  #setUnsaved(unsaved: boolean): void {
    this.unsaved = unsaved
    this.#listener.changed()
  }

  /** By the time the provider has synced, it has sent all that was typed before the connection. */
  #askIfSaved(): void {
    if (!this.#provider.synced) return
    const checkpoint = encoding.encode((encoder) => {
      encoding.writeVarUint(encoder, noteMessages.checkpoint)
      encoding.writeVarUint(encoder, this.#changes)
    })
    this.#provider.ws?.send(checkpoint)
  }

  #synced(): void {
    this.loaded = true
    this.connection = 'synced'
    if (this.unsaved) this.#askIfSaved()
    else this.noRoom = undefined
    this.#listener.synced()
  }

  #hear(signal: NoteSignal): void {
    if (signal.type === 'access') this.readOnly = signal.readOnly
    if (signal.type === 'saved' && signal.checkpoint === this.#changes) this.#setUnsaved(false)
    if (signal.type === 'saved') this.noRoom = undefined
    if (signal.type === 'refused') this.#refuse(signal.error)
    if (signal.type === 'closed') this.#farewell = signal.error
  }

  #dropped(event: CloseEvent | null): void {
    const farewell = this.#farewell
    this.#farewell = undefined
    this.connection = 'offline'
    if (event?.code === messageTooBig) {
      this.#refuse(new InkwardenError('too_large', 'That is more text than a note takes at once.').toJSON())
    } else if (farewell?.code === 'storage_full') {
      this.noRoom = farewell
      // Each try syncs before it fails, which the provider takes for a success that ends its backing off.
      this.#provider.wsUnsuccessfulReconnects = Infinity
    } else if (event && !this.#provider.shouldReconnect(event, this.#provider)) {
      this.ended = farewell
      this.#listener.changed()
    }
  }

  #refuse(error: ErrorBody): void {
    this.#provider.shouldConnect = false
    this.readOnly = error
    this.#listener.refused(error)
  }

  #countHeads(): void {
    const users = [...this.awareness.getStates().values()].flatMap(({ user }) => (user as Collaborator) ?? [])
    const others = users.filter((user, index) => users.findIndex(({ id }) => id === user.id) === index)
    const ids = (list: Collaborator[]) => list.map(({ id }) => id).join()
    if (ids(others) !== ids(this.collaborators)) this.collaborators = others
  }
}
