import {
  isBrief,
  type Command,
  type Note,
  type NoteFields,
  type Preview,
  type StoryRecord,
} from '@inkwarden/protocol'
import type { Target } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Draft } from '../ledger/draft.js'
import { putRecords, type Effect } from '../ledger/effects.js'
import { newNote, placeIn } from '../story/binder.js'
import { counted } from '../story/counted.js'
import { goingWith, withFollowers } from '../story/integrity.js'
import { linkResolver } from '../story/naming.js'
import type { Story } from '../story/story.js'
import { previewDiff, writeText } from '../text/index.js'
import { fromMarkdown } from '../text/markdown.js'
import type { Executed, Handlers } from './handler.js'

/** `next` is what the note would become. */
export function noteTarget(note: Note, next: Partial<Pick<Note, 'title' | 'parent'>> = {}): Target {
  const brief =
    isBrief(note) ||
    isBrief({
      title: next.title ?? note.title,
      parent: next.parent === undefined ? note.parent : next.parent,
    })
  return { id: note.id, title: note.title, locked: note.locked, brief }
}

function put(draft: Draft, records: StoryRecord[]): Effect[] {
  const effects = putRecords(draft, records)
  if ('broken' in effects) throw new InkwardenError('invalid_change', effects.broken)
  return effects
}

const executed = (preview: Preview, effects: Effect[]): Executed => ({ preview, done: [{ effects }] })

function show(value: NoteFields[keyof NoteFields] | undefined): string {
  if (typeof value !== 'object') return value ?? ''
  return (
    Array.isArray(value) ? value : Object.entries(value).map(([name, text]) => `${name}: ${text}`)
  ).join(', ')
}

function showFields(before: Partial<NoteFields>, after: Partial<NoteFields>): Preview['fields'] {
  return (Object.keys(after) as (keyof NoteFields)[])
    .map((name) => ({ name, before: show(before[name]), after: show(after[name]) }))
    .filter((field) => field.before !== field.after)
}

function showPlace(story: Story, note: Note): string {
  const previous = story.sibling(note, -1)
  const parent = note.parent === null ? 'at the top level' : `in “${story.note(note.parent).title}”`
  return previous ? `${parent}, after “${previous.title}”` : `first ${parent}`
}

function valuesOf(draft: Draft, id: string, fields: readonly string[]): unknown[] {
  const note: Record<string, unknown> = draft.base.story.records.get(id) ?? {}
  return fields.map((field) => note[field])
}

function trashed(story: Story, id: string): Note {
  const note = story.records.get(id)
  if (note?.trashedWith) return note
  throw new InkwardenError('invalid_change', `“${story.note(id).title}” is not in the trash.`)
}

export const noteCommands: Handlers<Extract<Command['type'], `note.${string}`>> = {
  'note.create': {
    target: (_, { note, parent, fields: { title } }) => ({
      id: note,
      title,
      locked: false,
      brief: isBrief({ title, parent }),
    }),
    async execute({ draft, stamp }, command) {
      if (draft.story.records.has(command.note) || draft.base.heads.has(command.note)) {
        throw new InkwardenError('conflict', 'That id is taken by another note.')
      }
      const place = placeIn(draft.story, command.note, command.parent, command.before)
      const note = newNote(command.note, command.fields, place, {
        origin: stamp.ai ? 'agent' : 'person',
        trusted: true,
      })
      const effects = put(draft, [note])
      const { kind, title, ...others } = command.fields
      const preview: Preview = {
        summary: `Create the ${kind} “${title}” ${showPlace(draft.story, note)}`,
        fields: showFields({}, others),
      }
      if (command.text?.trim()) {
        const blocks = fromMarkdown(command.text, { resolveLink: linkResolver(draft.story) })
        const change = writeText(await draft.text(note.id), blocks, 'end', stamp)
        if (change) effects.push({ kind: 'text', id: note.id, change })
        preview.diff = previewDiff([], blocks)
        return { ...executed(preview, effects), blocks }
      }
      return executed(preview, effects)
    },
  },

  'note.update': {
    target: (story, { note, fields }) => noteTarget(story.note(note), fields),
    basis: (draft, { note, fields }) => valuesOf(draft, note, Object.keys(fields)),
    execute({ draft }, command) {
      const note = draft.story.note(command.note)
      const fields: Partial<NoteFields> = Object.fromEntries(
        Object.entries(command.fields).filter(([, value]) => value !== undefined),
      )
      const trusted = note.trusted && (fields.kind !== 'research' || note.kind === 'research')
      const shown = showFields(note, fields)
      const renames = shown?.length === 1 && shown[0]?.name === 'title'
      const summary = renames ? `Rename “${note.title}” to “${fields.title}”` : `Update “${note.title}”`
      return executed({ summary, fields: shown }, put(draft, [{ ...note, ...fields, trusted }]))
    },
  },

  'note.move': {
    target: (story, { note, parent }) => noteTarget(story.note(note), { parent }),
    basis: (draft, { note }) => valuesOf(draft, note, ['parent', 'order']),
    execute({ draft }, command) {
      const note = draft.story.note(command.note)
      const before = showPlace(draft.story, note)
      const inPlace =
        command.parent === note.parent && [note.id, draft.story.sibling(note, 1)?.id].includes(command.before)
      const moved = inPlace
        ? note
        : { ...note, ...placeIn(draft.story, note.id, command.parent, command.before) }
      const effects = put(draft, [moved])
      const fields = [{ name: 'place', before, after: showPlace(draft.story, moved) }]
      return executed({ summary: `Move “${note.title}”`, fields }, effects)
    },
  },

  'note.trash': {
    target: (story, { note }) => ({
      ...noteTarget(story.note(note)),
      lockedInside: story.below(note).find((row) => row.note.locked)?.note.title,
    }),
    basis: ({ base }, { note }, story) =>
      goingWith(story, note)
        .map(({ id }) => id)
        .filter((id) => base.story.records.has(id))
        .sort()
        .map((id) => [
          base.story.records.get(id),
          base.heads.get(id)?.revision,
          base.story.dependants(id).length,
        ]),
    execute({ draft }, command) {
      const note = draft.story.note(command.note)
      const going = withFollowers(draft.story, note)
      const words = going.reduce((sum, { id }) => sum + (draft.base.heads.get(id)?.words ?? 0), 0)
      const impact = [
        ...(going.length > 1 ? [`${counted(going.length - 1, 'note')} inside`] : []),
        counted(words, 'word'),
      ]
      const effects = put(
        draft,
        going.map((record) => ({ ...record, trashedWith: note.id })),
      )
      return executed({ summary: `Trash “${note.title}”`, impact }, effects)
    },
  },

  'note.restore': {
    target: (story, { note }) => noteTarget(trashed(story, note)),
    execute({ draft }, command) {
      const { story } = draft
      const note = trashed(story, command.note)
      const orphaned = note.parent !== null && !story.findNote(note.parent)
      const back = withFollowers(story, note).map((record) => ({
        ...record,
        ...(record === note && orphaned ? placeIn(story, note.id, null) : {}),
        trashedWith: null,
      }))
      return executed({ summary: `Restore “${note.title}”` }, put(draft, back))
    },
  },

  'note.lock': {
    target: (story, { note }) => noteTarget(story.note(note)),
    execute({ draft }, { note: id, locked }) {
      const note = draft.story.note(id)
      return executed(
        { summary: `${locked ? 'Lock' : 'Unlock'} “${note.title}”` },
        put(draft, [{ ...note, locked }]),
      )
    },
  },

  'note.vouch': {
    target: (story, { note }) => noteTarget(story.note(note)),
    execute({ draft }, command) {
      const note = draft.story.note(command.note)
      return executed({ summary: `Vouch for “${note.title}”` }, put(draft, [{ ...note, trusted: true }]))
    },
  },
}
