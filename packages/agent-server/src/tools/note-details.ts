import {
  limits,
  namedValues,
  newId,
  noteStatuses,
  type Command,
  type CommandOf,
  type Note,
  type NoteChanges,
  type NoteKind,
  type Story,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { z } from 'zod'
import { usualPlace } from '../story/binder.js'
import { nameKey, noteNamed, notesNamed } from '../story/naming.js'
import { recordNamed } from '../story/record-names.js'
import { fieldNamed, namesListed, valueFrom, type Resolver } from '../story/written-fields.js'

const Value = z.union(
  [z.string().max(limits.propertyValue), z.number(), z.boolean()],
  'must be text, or "" to remove it',
)

/** A model writes a list as a list, whatever the schema says. The brackets keep a comma inside a name. */
const listAsLinks = (value: unknown): unknown =>
  Array.isArray(value)
    ? value.map((name) => `[[${String(name).replace(/^\[\[|\]\]$/g, '')}]]`).join(', ')
    : value

/** Typed fields and custom properties share one argument, which spares a model twenty more. */
export const Details = namedValues(z.preprocess(listAsLinks, Value))

export interface DetailChanges {
  fields: NoteChanges
  /** They create the factions that it names and the story does not have. */
  first: Command[]
}

/** A detail that has an argument of its own in `update_note`. A status such as "alive" is a property like any other. */
function commonField(name: string, written: string): NoteChanges | undefined {
  const key = name.toLowerCase()
  if (key === 'synopsis') return { synopsis: written }
  if (key === 'tags' || key === 'aliases') return { [key]: namesListed(written) }
  const status = key === 'status' && noteStatuses.find((each) => each === written.toLowerCase())
  return status ? { status } : undefined
}

/** What some named values do to a note of this kind. `note` is absent for one that is being created. */
export function changesFrom(
  story: Story,
  kind: NoteKind,
  note: Note | undefined,
  details: z.output<typeof Details>,
): DetailChanges {
  const factions = new Map<string, CommandOf<'note.create'>>()
  const resolve: Resolver = (name, { to, field, kinds }) => {
    if (to === 'release') return recordNamed(story, to, name).id
    const fitting = notesNamed(story, name).filter((each) => kinds?.includes(each.kind))
    if (fitting.length === 1) return fitting[0]?.id
    if (field !== 'factions' || fitting.length > 0) return noteNamed(story, name).id
    const fields = { kind: 'faction', title: name } as const
    const key = nameKey(name)
    if (!factions.has(key))
      factions.set(key, { type: 'note.create', note: newId(), ...usualPlace(story, fields), fields })
    return factions.get(key)?.note
  }
  const fields: Record<string, unknown> = {}
  const properties = new Map(Object.entries(note?.properties ?? {}))
  for (const [name, value] of Object.entries(details)) {
    const written = String(value).trim()
    const field = fieldNamed(kind, name)
    if (/^canon/i.test(name) && !properties.has(name))
      throw new InkwardenError('bad_request', 'Use set_canon for canon status.')
    const common = properties.has(name) ? undefined : commonField(name, written)
    if (common) {
      Object.assign(fields, common)
      continue
    }
    if (field && (written !== '' || !properties.has(name))) {
      const empties = written === '' || (field === 'factions' && /^none$/i.test(written))
      const read = empties ? null : valueFrom(field, written, resolve)
      const isStates = field === 'states' && typeof read === 'object' && read !== null
      fields[field] = isStates
        ? Object.fromEntries(Object.entries({ ...note?.states, ...read }).filter(([, state]) => state !== ''))
        : read
      continue
    }
    if (written === '') properties.delete(name)
    else properties.set(name, String(value))
    fields.properties = Object.fromEntries(properties)
  }
  return { fields, first: [...factions.values()] }
}
