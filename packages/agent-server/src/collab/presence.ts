import { randomUUID } from 'node:crypto'
import type { Collaborator, NoteAddress } from '@inkwarden/protocol'
import { fragmentName } from '@inkwarden/protocol/document'
import { z } from 'zod'
import type { BusMessage } from '../db/bus.js'
import { decodeAwareness, encodeAwareness, type AwarenessEntry } from './frames.js'
import { Throttle } from './throttle.js'

const showMilliseconds = 100
const announceMilliseconds = 200

const ItemId = z.object({ client: z.int().nonnegative(), clock: z.int().nonnegative() }).nullish()
const Position = z
  .object({ type: ItemId, item: ItemId, tname: z.literal(fragmentName).nullish(), assoc: z.int().optional() })
  .refine(({ type, item, tname }) => type ?? item ?? tname)

/** Other people's editors resolve the cursor, and would throw on a malformed one. Nothing else is passed on. */
const ClientState = z.object({ cursor: z.object({ anchor: Position, head: Position }) })

export interface PresenceState {
  user: Collaborator
  cursor: { anchor: unknown; head: unknown } | null
}

type Entry = AwarenessEntry<PresenceState>
type PresenceMessage = Extract<BusMessage, { type: 'presence' }>

interface News {
  room: string
  entry?: Entry
}

/** A socket's place in a room. */
export interface Seat {
  readonly room: string
  show(entries: Entry[]): void
  /** The awareness client that it speaks for, once it has spoken. */
  client?: number
}

interface Occupant {
  state: PresenceState
  /** Absent for the agent, and for a person connected to another process. */
  seat?: Seat
  expiry?: NodeJS.Timeout
}

interface Room {
  seats: Set<Seat>
  occupants: Map<number, Occupant>
}

export function roomOf({ projectId, branchId, noteId }: Omit<NoteAddress, 'epoch'>): string {
  return `${projectId}/${branchId}/${noteId}`
}

/** Who is in which note, in every process, and where their cursors are. None of it is stored. */
export class Presence {
  readonly #rooms = new Map<string, Room>()
  readonly #sender = randomUUID()
  readonly #moves = new Throttle<string, Required<News>>(showMilliseconds, (moves) => this.#show(moves))
  readonly #announcements: Throttle<string, News>

  /** People on other processes are forgotten after `silence` milliseconds without news, as after a crash. */
  constructor(
    publish: (messages: PresenceMessage[]) => void,
    private readonly silence: number,
  ) {
    this.#announcements = new Throttle(announceMilliseconds, (all) =>
      publish(all.map((news) => this.#message(news))),
    )
  }

  join(seat: Seat): void {
    const room = this.#room(seat.room)
    if (room.seats.size === 0) this.#announce(seat.room)
    room.seats.add(seat)
    this.#showAll(seat, room)
  }

  /** Takes a client's awareness update. y-websocket also echoes everyone else's states, and those are ignored. */
  move(seat: Seat, user: Collaborator, entries: AwarenessEntry[]): void {
    const { occupants } = this.#room(seat.room)
    for (const [client, state] of new Map(entries.map(({ client, state }) => [client, state]))) {
      const holder = occupants.get(client)?.state.user.id ?? user.id
      if (holder !== user.id || (seat.client ??= client) !== client) continue
      const cursor = ClientState.safeParse(state).data?.cursor ?? null
      this.#speak(seat, { client, state: state === null ? null : { user, cursor } })
    }
  }

  leave(seat: Seat): void {
    const room = this.#room(seat.room)
    const { client } = seat
    // After a reconnection the client has a newer seat, and stays.
    if (client !== undefined && room.occupants.get(client)?.seat === seat) {
      this.#speak(seat, { client, state: null })
    }
    room.seats.delete(seat)
    this.#tidy(seat.room)
  }

  /** Shows someone who has no socket here, for `lifetime` milliseconds unless they are placed again. */
  place(name: string, entry: Entry, lifetime: number): void {
    const expire = () => this.#set(name, { client: entry.client, state: null })
    this.#set(name, entry, { expiry: entry.state ? setTimeout(expire, lifetime) : undefined })
  }

  hear({ room, sender, update }: PresenceMessage): void {
    if (sender === this.#sender) return
    if (update === '') return this.#announceSeated(room)
    for (const entry of decodeAwareness(Buffer.from(update, 'base64')) as Entry[]) {
      if (!this.#rooms.get(room)?.occupants.get(entry.client)?.seat) this.place(room, entry, this.silence)
    }
  }

  /** Clients forget a state, and y-websocket drops its connection, after 30 seconds of silence. */
  renew(): void {
    for (const [name, room] of this.#rooms) {
      for (const seat of room.seats) this.#showAll(seat, room)
      this.#announceSeated(name)
    }
  }

  close(): void {
    this.#moves.stop()
    this.#announcements.stop()
    for (const { occupants } of this.#rooms.values()) {
      for (const { expiry } of occupants.values()) clearTimeout(expiry)
    }
  }

  #speak(seat: Seat, entry: Entry): void {
    this.#set(seat.room, entry, { seat })
    this.#announce(seat.room, entry)
  }

  #set(name: string, entry: Entry, tie: Omit<Occupant, 'state'> = {}): void {
    const { occupants } = this.#room(name)
    clearTimeout(occupants.get(entry.client)?.expiry)
    if (entry.state) occupants.set(entry.client, { state: entry.state, ...tie })
    else occupants.delete(entry.client)
    this.#moves.put(`${name}/${entry.client}`, { room: name, entry })
    this.#tidy(name)
  }

  /** One message to each seat, however many have moved in its room. */
  #show(moves: Required<News>[]): void {
    const unseen = new Map<Seat, Entry[]>()
    for (const { room, entry } of moves) {
      for (const seat of this.#rooms.get(room)?.seats ?? []) {
        if (seat.client === entry.client) continue
        if (!unseen.get(seat)?.push(entry)) unseen.set(seat, [entry])
      }
    }
    for (const [seat, entries] of unseen) seat.show(entries)
  }

  #showAll(seat: Seat, { occupants }: Room): void {
    const entries = [...occupants].map(([client, { state }]) => ({ client, state }))
    seat.show(entries.filter(({ client }) => client !== seat.client))
  }

  #announceSeated(name: string): void {
    for (const [client, { state, seat }] of this.#rooms.get(name)?.occupants ?? []) {
      if (seat) this.#announce(name, { client, state })
    }
  }

  /** Without an entry, asks the other processes for theirs. */
  #announce(room: string, entry?: Entry): void {
    this.#announcements.put(`${room}/${entry?.client}`, { room, entry })
  }

  /** One entry a message, which keeps it within the bus's size. */
  #message({ room, entry }: News): PresenceMessage {
    const update = entry ? Buffer.from(encodeAwareness([entry])).toString('base64') : ''
    return { type: 'presence', room, sender: this.#sender, update }
  }

  #room(name: string): Room {
    const room = this.#rooms.get(name) ?? { seats: new Set(), occupants: new Map() }
    this.#rooms.set(name, room)
    return room
  }

  #tidy(name: string): void {
    const room = this.#rooms.get(name)
    if (room?.seats.size === 0 && room.occupants.size === 0) this.#rooms.delete(name)
  }
}
