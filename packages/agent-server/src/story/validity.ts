import {
  fieldsOf,
  isBranching,
  readDate,
  references,
  StoryFields,
  targetsOf,
  type Note,
  type RecordOf,
  type Story,
  type StoryField,
  type StoryRecord,
} from '@inkwarden/protocol'
import { describe, labelOf, nouns, spoken } from './describe.js'
import { changedFields } from './fields.js'
import { graphRule, namesakeOf } from './graph-validity.js'

/**
 * Why a command may not leave a record like this. `story` holds it already. Only what has changed since `before`
 * is looked at, so that a later change to some other note never blocks an unrelated edit.
 */
export function objectionTo(story: Story, record: StoryRecord, before?: StoryRecord): string | undefined {
  return wrongTarget(story, record, before) ?? ownObjectionTo(story, record, before)
}

/** As `objectionTo`, whatever the state of the records that it refers to. */
export function ownObjectionTo(story: Story, record: StoryRecord, before?: StoryRecord): string | undefined {
  const changed = before ? changedFields(before, record) : Object.keys(record)
  return ownRule(story, record, (...fields) => fields.some((field) => changed.includes(field)))
}

function wrongTarget(story: Story, record: StoryRecord, before?: StoryRecord): string | undefined {
  for (const reference of references[record.type]) {
    const { field, to, kinds, block } = reference
    const [targets, known] = [targetsOf(record, reference), before ? targetsOf(before, reference) : []]
    if (new Set(targets).size < targets.length) return `The ${spoken(field)} must not name anything twice.`
    if (block && block in record && targets.length === 0)
      return `A passage needs its note: set “${spoken(field)}” too.`
    for (const id of targets.filter((each) => !known.includes(each))) {
      const target = story.find(to, id)
      if (!target) return `The ${nouns[to]} given as “${spoken(field)}” does not exist, or is in the trash.`
      if (kinds && target.type === 'note' && !kinds.includes(target.kind))
        return `“${target.title}” is a ${target.kind}, and “${spoken(field)}” takes a ${kinds.join(' or ')}.`
    }
  }
  return undefined
}

function ownRule(
  story: Story,
  record: StoryRecord,
  touches: (...fields: string[]) => boolean,
): string | undefined {
  switch (record.type) {
    case 'note':
      if (touches('image') && story.find('asset', record.image)?.kind === 'sound')
        return 'A sound cannot be a note’s picture.'
      return foreignField(record, touches) ?? (touches('location') ? insideItself(story, record) : undefined)
    case 'relationship':
      return record.from === record.to ? 'A relationship needs two different notes.' : undefined
    case 'knowledge':
    case 'cell':
      if (!touches('character', 'secret', 'mistaken', 'thread', record.type === 'cell' ? 'scene' : ''))
        return undefined
      return (
        twinOf(story, record) && `There is already a record of ${describe(story, record)}. Change that one.`
      )
    case 'visualStyle':
      return touches('id') && twinOf(story, record)
        ? 'The project has a visual style. Change that one.'
        : undefined
    case 'event':
      return backwards(record.start, record.end)
    case 'thread':
      return (
        backwards(record.fromDate, record.toDate) ??
        (touches('fromScene', 'toScene') ? readsBackwards(story, record) : undefined)
      )
    case 'canvasCard':
      return (record.note === undefined) === (record.text === undefined)
        ? 'A card shows either a note or its own text.'
        : undefined
    case 'arrow': {
      if (record.from === record.to) return 'An arrow needs two different cards.'
      const [from, to] = [record.from, record.to].map((id) => story.find('canvasCard', id)?.canvas)
      return from === to ? undefined : 'An arrow joins two cards of the same canvas.'
    }
    default:
      return isBranching(record) ? graphRule(story, record, touches) : undefined
  }
}

/** Another record in the story that stands for the same thing, where only one may. */
export function twinOf(story: Story, record: StoryRecord): StoryRecord | undefined {
  if (record.type === 'visualStyle') return story.all('visualStyle').find(({ id }) => id !== record.id)
  if (record.type === 'variable') return namesakeOf(story, record)
  if (record.type === 'cell')
    return story
      .referringTo(record.scene, 'cell')
      .find(({ id, thread }) => id !== record.id && thread === record.thread)
  if (record.type !== 'knowledge') return undefined
  return story
    .referringTo(record.secret, 'knowledge', 'secret')
    .find(
      ({ id, character, mistaken }) =>
        id !== record.id && character === record.character && mistaken === record.mistaken,
    )
}

function foreignField(note: Note, touches: (field: string) => boolean): string | undefined {
  const own = fieldsOf(note.kind)
  const foreign = (Object.keys(StoryFields.shape) as StoryField[]).find(
    (field) => field in note && touches(field) && !own.includes(field),
  )
  return foreign && `A ${note.kind} has no ${spoken(foreign)}. It has: ${own.map(spoken).join(', ')}.`
}

function insideItself(story: Story, note: Note): string | undefined {
  const around = new Set([note.location])
  for (const id of around) {
    if (id === note.id) return `“${note.title}” would be part of itself.`
    around.add(story.storedNote(id)?.location)
  }
  return undefined
}

function backwards(start: string | undefined, end: string | undefined): string | undefined {
  const [from, to] = [start, end].map((date) => (date === undefined ? undefined : readDate(date)))
  return from && to && to.end <= from.start ? `It would end (${end}) before it starts (${start}).` : undefined
}

function readsBackwards(story: Story, { fromScene, toScene }: RecordOf<'thread'>): string | undefined {
  if (!fromScene || !toScene || !story.has(toScene) || story.position(fromScene) <= story.position(toScene))
    return undefined
  return `It would end in “${labelOf(story, toScene)}”, which comes before “${labelOf(story, fromScene)}”.`
}
