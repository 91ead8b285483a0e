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

/** The id of the record that a command makes, if it makes one. */
export function createdBy(command: Command): string | undefined {
  if (command.type === 'note.create') return command.note
  if (command.type === 'record.create') return command.record
  if (command.type === 'scene.write') return command.chapter && command.scene
  return command.type === 'comment.add' ? command.comment : undefined
}

/** With the empty scenes that a command makes on the side. */
export function allCreatedBy(command: Command): string[] {
  const stubs = command.type === 'scene.write' ? (command.stubs ?? []) : []
  return [createdBy(command) ?? [], stubs.map(({ scene }) => scene)].flat()
}

/** The same for the same request made again, although what it and the rest of its card create gets new ids each time. */
export function signatureOf(command: Command, card: readonly Command[] = [command]): string {
  const fresh = new Set(card.flatMap(allCreatedBy))
  return digest(
    JSON.parse(
      JSON.stringify(command, (_, value: unknown) =>
        typeof value === 'string' && fresh.has(value) ? '' : value,
      ),
    ),
  )
}

export function signaturesOf(operations: readonly { command: Command }[]): string[] {
  const card = operations.map(({ command }) => command)
  return card.map((command) => signatureOf(command, card))
}

/** As `signaturesOf`, except that a second note of the same kind and title counts as the same, whatever is in it. */
export function madeSignatures(card: readonly Command[]): string[] {
  return card.map((command) =>
    command.type === 'note.create'
      ? digest([command.fields.kind, command.fields.title.toLowerCase()])
      : signatureOf(command, card),
  )
}
