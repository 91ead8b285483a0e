import {
  Label,
  newId,
  type Command,
  type Note,
  type NoteChanges,
  type NoteKind,
  type Story,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { z } from 'zod'
import { usualPlace } from '../story/binder.js'
import { noteNamed, notesNamed } from '../story/naming.js'
import { recordNamed } from '../story/record-names.js'
import { fieldNamed, valueFrom, type Resolver } from '../story/written-fields.js'

const Value = z.union([z.string(), z.number(), z.boolean()], 'must be text, or "" to remove it')

/** A model writes a list as a list, whatever the schema says. The brackets keep a comma inside a name. */
const listAsLinks = (value: unknown): unknown =>
  Array.isArray(value)
    ? value.map((name) => `[[${String(name).replace(/^\[\[|\]\]$/g, '')}]]`).join(', ')
    : value

/** Typed fields and custom properties share one argument, which spares a model twenty more. */
export const Details = z.record(Label, z.preprocess(listAsLinks, Value))

export interface DetailChanges {
  fields: NoteChanges
  /** They create the factions that it names and the story does not have. */
  first: Command[]
}

/** What some named values do to a note of this kind. `note` is absent for one that is being created. */
export function changesFrom(
  story: Story,
  kind: NoteKind,
  note: Note | undefined,
  details: z.output<typeof Details>,
): DetailChanges {
  const first: Command[] = []
  const resolve: Resolver = (name, { to, field, kinds }) => {
    if (to === 'release') return recordNamed(story, to, name).id
    const fitting = notesNamed(story, name).filter((each) => kinds?.includes(each.kind))
    if (fitting.length === 1) return fitting[0]?.id
    if (field !== 'factions' || fitting.length > 0) return noteNamed(story, name).id
    const fields = { kind: 'faction', title: name } as const
    const created = { type: 'note.create', note: newId(), ...usualPlace(story, fields), fields } as const
    first.push(created)
    return created.note
  }
  const fields: Record<string, unknown> = {}
  const properties = new Map(Object.entries(note?.properties ?? {}))
  for (const [name, value] of Object.entries(details)) {
    const written = String(value).trim()
    const field = fieldNamed(kind, name)
    if (/^canon/i.test(name) && !properties.has(name))
      throw new InkwardenError('bad_request', 'Use set_canon for canon status.')
    if (field && (written !== '' || !properties.has(name))) {
      const read = written === '' ? null : valueFrom(field, written, resolve)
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
  return { fields, first }
}
