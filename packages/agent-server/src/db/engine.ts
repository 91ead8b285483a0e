import type { PostgresPool } from 'kysely'

/** The LISTEN/NOTIFY channel that carries the bus. */
export const channel = 'inkwarden'

/**
 * PostgreSQL or PGlite, already listening on the channel. Both read `bigint` as a number and `bytea` as a
 * Uint8Array. `end` closes everything that the engine holds.
 */
export type Engine = PostgresPool

export interface EngineEvents {
  onNotification(payload: string): void
  /** Notifications may have been missed. */
  onGap(): void
  /** A failure in the background, which the engine outlives. */
  onError(error: unknown): void
}
