import type { PostgresPool } from 'kysely'

/** The LISTEN/NOTIFY channel that carries the bus. */
export const channel = 'inkwarden'

/**
 * PostgreSQL or PGlite, already listening on the channel. Both read `bigint` as a number and `bytea` as a
 * Uint8Array, and throw an `Outage` while they cannot work. `end` closes everything that the engine holds.
 */
export interface Engine extends PostgresPool {
  /** From an engine that does one thing at a time: another, on a copy of its data, if the disk has room for one. */
  copy?(): Promise<Engine | undefined>
}

export interface EngineEvents {
  onNotification(payload: string): void
  /** Notifications may have been missed. */
  onGap(): void
  /** A failure that the engine outlives: one in the background, or the cause of an `Outage`. */
  onError(error: unknown): void
}
