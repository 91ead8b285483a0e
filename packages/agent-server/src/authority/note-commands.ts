import { isBrief, NoteChanges, type Note, type Preview, type Story } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Draft } from '../ledger/draft.js'
import { saveVersion } from '../ledger/versions.js'
import { newNote, placeIn } from '../story/binder.js'
import { counted } from '../story/counted.js'
import { labelOf, showChanges } from '../story/describe.js'
import { withChanges } from '../story/fields.js'
import { lossOf } from '../story/integrity.js'
import { linkResolver } from '../story/naming.js'
import { parse } from '../story/parse.js'
import { previewDiff, readBlocks, writeText } from '../text/index.js'
import { fromMarkdown } from '../text/markdown.js'
import { claimId, committedValues, executed, put, type Handlers } from './handler.js'
import { rebased } from './rebase.js'
import { checkShowsText, noteTarget, wholeProject } from './targets.js'

/** A note in the binder, with the references that lie dormant still in it. */
function storedNote(story: Story, id: string): Note {
  return story.storedNote(story.note(id).id) as Note
}

function showPlace(story: Story, note: Note): string {
  const previous = story.sibling(note, -1)
  const parent = note.parent === null ? 'at the top level' : `in “${story.note(note.parent).title}”`
  return previous ? `${parent}, after “${previous.title}”` : `first ${parent}`
}

function factionEffects({ story, base }: Draft, { factions }: NoteChanges): string[] | undefined {
  if (factions === undefined) return undefined
  const named = (ids: string[]): string => ids.map((id) => `“${labelOf(story, id)}”`).join(', ')
  const created = (factions ?? []).filter((id) => !base.story.records.has(id))
  return [
    ...(created.length > 0 ? [`New ${created.length > 1 ? 'factions' : 'faction'}: ${named(created)}`] : []),
    factions?.length ? `Will belong to ${named(factions)}` : 'Will belong to no faction',
  ]
}

export const noteCommands: Handlers<`note.${'create' | 'update' | 'move' | 'canon' | 'release' | 'lock' | 'vouch'}`> =
  {
    'note.create': {
      target: (_, { note, parent, fields: { title } }) => ({
        id: note,
        title,
        locked: false,
        brief: isBrief({ title, parent }),
      }),
      async execute({ draft, stamp, trusted }, command) {
        claimId(draft, command.note)
        const place = placeIn(draft.story, command.note, command.parent, command.before)
        const note = newNote(command.note, command.fields, place, {
          origin: stamp.ai ? 'agent' : 'person',
          trusted,
        })
        const effects = put(draft, [note])
        const { kind, title, ...others } = command.fields
        const preview: Preview = {
          summary: `Create the ${kind} “${title}” ${showPlace(draft.story, note)}`,
          fields: showChanges(draft.story, 'note', {}, others),
          impact: factionEffects(draft, others),
        }
        if (command.text?.trim()) {
          checkShowsText(note)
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
      basis: (draft, { note, fields }) => committedValues(draft, note, Object.keys(fields)),
      execute(execution, command) {
        const { draft } = execution
        const note = storedNote(draft.story, command.note)
        const fields = command.was ? parse(NoteChanges, rebased(note, command)) : command.fields
        const trusted =
          note.trusted && execution.trusted && (fields.kind !== 'research' || note.kind === 'research')
        const effects = put(draft, [{ ...withChanges(note, fields), trusted }])
        const shown = showChanges(draft.story, 'note', note, fields)
        const renames = shown.length === 1 && shown[0]?.name === 'title'
        const summary = renames ? `Rename “${note.title}” to “${fields.title}”` : `Update “${note.title}”`
        return executed({ summary, fields: shown, impact: factionEffects(draft, fields) }, effects)
      },
    },

    'note.move': {
      target: (story, { note, parent }) => noteTarget(story.note(note), { parent }),
      basis: (draft, { note }) => committedValues(draft, note, ['parent', 'order']),
      execute({ draft }, command) {
        const note = storedNote(draft.story, command.note)
        const before = showPlace(draft.story, note)
        const inPlace =
          command.parent === note.parent &&
          [note.id, draft.story.sibling(note, 1)?.id].includes(command.before)
        const moved = inPlace
          ? note
          : { ...note, ...placeIn(draft.story, note.id, command.parent, command.before) }
        const effects = put(draft, [moved])
        const fields = [{ name: 'place', before, after: showPlace(draft.story, moved) }]
        return executed({ summary: `Move “${note.title}”`, fields }, effects)
      },
    },

    'note.canon': {
      target: (story, { note }) => noteTarget(story.note(note)),
      basis: (draft, { note }) => committedValues(draft, note, ['canon', 'retconReason']),
      async execute({ draft, storage }, { note: noteId, canon, reason }) {
        const note = storedNote(draft.story, noteId)
        const retcons = canon === 'retconned'
        if (retcons && !reason)
          throw new InkwardenError('invalid_change', `Give a reason for retconning “${note.title}”.`)
        const changes = { canon, retconReason: retcons ? reason : null }
        const effects = put(draft, [withChanges(note, changes)])
        if (retcons && note.canon !== canon) {
          draft.onWrite(async () => {
            const blocks = readBlocks(await draft.text(noteId), 'settled')
            if (
              !(await saveVersion(draft, storage, {
                noteId,
                kind: 'before-retcon',
                title: 'Before the retcon',
                blocks,
              }))
            )
              throw new InkwardenError(
                'storage_full',
                'Storage is full, and a retcon keeps a version of the note.',
              )
          })
        }
        const summary = retcons ? `Retcon “${note.title}”` : `Mark “${note.title}” as ${canon}`
        return executed({ summary, fields: showChanges(draft.story, 'note', note, changes) }, effects)
      },
    },

    'note.release': {
      target: () => wholeProject,
      others: ({ story }, { releases }) => Object.keys(releases).map((id) => noteTarget(story.note(id))),
      basis: (draft, { releases }) =>
        Object.keys(releases).map((id) => committedValues(draft, id, ['release'])),
      execute({ draft }, { releases }) {
        const tagged = Object.entries(releases).map(([id, release]) => ({
          ...storedNote(draft.story, id),
          release,
        }))
        return executed(
          { summary: `Set the release of ${counted(tagged.length, 'note')}` },
          put(draft, tagged),
        )
      },
    },

    'note.lock': {
      target: (story, { note }) => noteTarget(story.note(note)),
      execute({ draft }, { note: id, locked }) {
        const note = storedNote(draft.story, id)
        return executed(
          { summary: `${locked ? 'Lock' : 'Unlock'} “${note.title}”` },
          put(draft, [{ ...note, locked }]),
        )
      },
    },

    'note.vouch': {
      target: (story, { note }) => (note === null ? wholeProject : noteTarget(story.note(note))),
      execute({ draft }, { note: id, inside }) {
        const { story } = draft
        const notes =
          id === null
            ? []
            : [
                storedNote(story, id),
                ...(inside ? story.below(id).map(({ note }) => storedNote(story, note.id)) : []),
              ]
        const about = notes
          .flatMap((note) => story.dependants(note.id).map(({ record }) => record))
          .filter(({ type }) => type !== 'note')
        if (id === null)
          draft.onWrite(async () => {
            const { projectId } = draft.base.branch
            await draft.sql
              .updateTable('projects')
              .set({ titleTrusted: true })
              .where('id', '=', projectId)
              .execute()
          })
        const records = id === null ? [...story.records.values()] : [...notes, ...lossOf(story, about).gone]
        const effects = put(
          draft,
          records.filter(({ trusted }) => !trusted).map((record) => ({ ...record, trusted: true })),
        )
        return executed(
          { summary: id === null ? 'Vouch for the whole project' : `Vouch for “${labelOf(story, id)}”` },
          effects,
        )
      },
    },
  }
