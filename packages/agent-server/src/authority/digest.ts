import { createHash } from 'node:crypto'
import type { Command } from '@inkwarden/protocol'

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
}

/** A short hash of a JSON value, whatever the order of its keys. */
export function digest(value: unknown): string {
  return createHash('sha256')
    .update(JSON.stringify(value ?? null, withSortedKeys))
    .digest('base64url')
    .slice(0, 22)
}

/** The same for the same request made again, although a new note gets a new id each time. */
export function signatureOf(command: Command): string {
  return digest(command.type === 'note.create' ? { ...command, note: undefined } : command)
}
