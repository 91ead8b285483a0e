import { z } from 'zod'
import { limits } from '../limits.js'
import { Duration, Label, Properties, provenance, RecordId, Remark } from './values.js'

export const noteKinds = [
  'folder',
  'chapter',
  'scene',
  'note',
  'character',
  'location',
  'faction',
  'prop',
  'lore',
  'research',
  'canvas',
  'timeline',
] as const
export const NoteKind = z.enum(noteKinds)
export type NoteKind = z.infer<typeof NoteKind>

export const noteStatuses = ['draft', 'revised', 'final'] as const
export const canonStatuses = ['draft', 'canon', 'speculative', 'retconned', 'non-canon'] as const
export type CanonStatus = (typeof canonStatuses)[number]
export const settings = ['inside', 'outside'] as const
export const timesOfDay = ['dawn', 'morning', 'noon', 'afternoon', 'evening', 'night'] as const
export const weights = ['light', 'medium', 'heavy', 'pivotal'] as const
export const tiers = ['main', 'supporting', 'minor'] as const

/** The typed fields. Each is absent until it is set, and stays stored when the note's kind changes. */
export const StoryFields = z
  .strictObject({
    /** The release that reveals it. */
    release: RecordId,
    viewpoint: RecordId,
    /** Where a scene happens, where a prop is, or the location that a location is part of. */
    location: RecordId,
    date: Label,
    duration: Duration,
    setting: z.enum(settings),
    timeOfDay: z.enum(timesOfDay),
    weight: z.enum(weights),
    targetWords: z.int().min(1).max(10_000_000),
    role: Label,
    gender: Label,
    /** At their first appearance. */
    age: z.int().min(0).max(1_000_000),
    occupation: Label,
    arc: Remark,
    appearance: Remark,
    /** Their state, by story phase. */
    states: Properties,
    tier: z.enum(tiers),
    factions: z.array(RecordId).max(limits.labels),
    born: Label,
    died: Label,
    firstAppearance: RecordId,
    /** An asset: a character's portrait, or a picture of a location or prop. */
    image: RecordId,
    locationType: Label,
    owner: RecordId,
    category: Label,
  })
  .partial()
export type StoryFields = z.infer<typeof StoryFields>
export type StoryField = keyof StoryFields

const sceneFields = [
  'viewpoint',
  'location',
  'date',
  'duration',
  'setting',
  'timeOfDay',
  'weight',
  'targetWords',
] as const

/** Besides `release`, which every note has. A chapter that holds its own text is a scene as well. */
const kindFields: Partial<Record<NoteKind, readonly StoryField[]>> = {
  scene: sceneFields,
  chapter: sceneFields,
  character: [
    'role',
    'gender',
    'age',
    'occupation',
    'arc',
    'appearance',
    'states',
    'tier',
    'factions',
    'born',
    'died',
    'firstAppearance',
    'image',
  ],
  location: ['locationType', 'location', 'image'],
  prop: ['owner', 'location', 'image'],
  lore: ['category'],
}

/** The typed fields that a note of this kind shows and takes. */
export function fieldsOf(kind: NoteKind): StoryField[] {
  return [...(kindFields[kind] ?? []), 'release']
}

/** The fields of a note that a person or the agent may set. */
export const NoteFields = StoryFields.extend({
  kind: NoteKind,
  title: Label,
  synopsis: Remark,
  status: z.enum(noteStatuses),
  tags: z.array(Label).max(limits.labels),
  aliases: z.array(Label).max(limits.labels),
  properties: Properties,
})
export type NoteFields = z.infer<typeof NoteFields>

type Clearable = { [Field in StoryField]: z.ZodNullable<(typeof StoryFields.shape)[Field]> }

/** Some fields of a note. Null empties a typed field. */
export const NoteChanges = NoteFields.extend(
  Object.fromEntries(
    Object.entries(StoryFields.shape).map(([name, field]) => [name, field.nullable()]),
  ) as Clearable,
).partial()
export type NoteChanges = z.infer<typeof NoteChanges>

export const Note = NoteFields.extend({
  type: z.literal('note'),
  ...provenance,
  parent: RecordId.nullable(),
  /** A fractional index among its siblings. Ties go by id. */
  order: z.string(),
  locked: z.boolean(),
  canon: z.enum(canonStatuses),
  /** Why it was retconned. */
  retconReason: Remark.optional(),
  /** The note whose trashing took this one: itself or an ancestor. */
  trashedWith: RecordId.nullable(),
})
export type Note = z.infer<typeof Note>

export const briefTitle = 'Story brief'

export function isBrief(note: Pick<Note, 'title' | 'parent'>): boolean {
  return note.parent === null && note.title.toLowerCase() === briefTitle.toLowerCase()
}

/** Retconned and non-canon notes are kept, but are not part of the story. */
export function isOutsideStory({ canon }: Pick<Note, 'canon'>): boolean {
  return canon === 'retconned' || canon === 'non-canon'
}

/** Sorts siblings, or releases, into order. */
export function byOrder<Order>(a: { id: string; order: Order }, b: { id: string; order: Order }): number {
  if (a.order !== b.order) return a.order < b.order ? -1 : 1
  return a.id < b.id ? -1 : 1
}
