import {
  fieldsOf,
  references,
  StoryFields,
  type NoteKind,
  type Reference,
  type StoryField,
} from '@inkwarden/protocol'
import { z } from 'zod'

/** Other words for a field, without spaces. The first of its fields that a kind has is meant. */
const synonyms: Record<string, StoryField[]> = {
  pov: ['viewpoint'],
  pointofview: ['viewpoint'],
  viewpointcharacter: ['viewpoint'],
  place: ['location'],
  partof: ['location'],
  parentlocation: ['location'],
  storydate: ['date'],
  narrativeweight: ['weight'],
  target: ['targetWords'],
  targetlength: ['targetWords'],
  job: ['occupation'],
  state: ['states'],
  importance: ['tier'],
  faction: ['factions'],
  birth: ['born'],
  birthdate: ['born'],
  dateofbirth: ['born'],
  death: ['died'],
  dateofdeath: ['died'],
  type: ['locationType', 'category'],
  revealedin: ['release'],
}

/** The typed field that a name such as `POV` or `time_of_day` means on a note of this kind. Pictures have no name. */
export function fieldNamed(kind: NoteKind, name: string): StoryField | undefined {
  const key = name.toLowerCase().replace(/[\s_-]/g, '')
  const meant = Object.hasOwn(synonyms, key) ? synonyms[key] : undefined
  return fieldsOf(kind).find(
    (field) => field !== 'image' && (field.toLowerCase() === key || meant?.includes(field)),
  )
}

/** The id of the record that a name means in a reference. */
export type Resolver = (name: string, reference: Reference) => string | undefined

const unlinked = (name: string): string => name.trim().replace(/^\[\[([^|\n]*)(?:\|.*)?\]\]$/, '$1')

/** The names in a list such as `Guild, [[Tar, Pitch and Co]]`. */
export const namesListed = (written: string): string[] =>
  (written.match(/\[\[.{0,500}?\]\]|[^\s,;][^,;]*/g) ?? []).map(unlinked)

/** A typed field's value from the words that a file or a model gives for it, to be checked against its schema. */
export function valueFrom(field: StoryField, written: string, resolve: Resolver): unknown {
  const reference = references.note.find((each) => each.field === field)
  if (reference && field !== 'factions') return resolve(unlinked(written), reference) ?? ''
  if (reference) return [...new Set(namesListed(written).map((name) => resolve(name, reference) ?? ''))]
  if (field === 'states') {
    const parts = written
      .split(/[;\n]/)
      .filter((part) => part.trim())
      .map((part) => /^([^:]+):(.*)$/.exec(part))
    return parts.every((part) => part !== null)
      ? Object.fromEntries(parts.map(([, phase, state]) => [phase?.trim(), state?.trim()]))
      : written
  }
  const schema = StoryFields.shape[field].unwrap()
  if (schema instanceof z.ZodEnum) return written.trim().toLowerCase()
  return schema instanceof z.ZodNumber && /^\d+(?:,\d{3})*$/.test(written.trim())
    ? Number(written.replaceAll(',', ''))
    : written.trim()
}
