import { mainBranch, unusedAssets, type Note, type Story } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { sweepAssets } from '../ledger/assets.js'
import { erase } from '../ledger/erasure.js'
import { placeIn } from '../story/binder.js'
import { counted } from '../story/counted.js'
import { impactOf, insideImpactOf, linkImpactOf, linkingTo } from '../story/impact.js'
import { goingWith, lossOf, withFollowers } from '../story/integrity.js'
import { executed, put, type Handlers } from './handler.js'
import { linksBefore, linksOf } from './links.js'
import { noteTarget, wholeProject } from './targets.js'

function trashed(story: Story, id: string): Note {
  const note = story.storedNote(id)
  if (note?.trashedWith) return note
  throw new InkwardenError('invalid_change', `“${story.note(id).title}” is not in the trash.`)
}

export const trashCommands: Handlers<'note.trash' | 'note.restore' | 'trash.empty'> = {
  'note.trash': {
    target: (story, { note }) => ({
      ...noteTarget(story.note(note)),
      lockedInside: story.below(note).find((row) => row.note.locked)?.note.title,
    }),
    async basis(draft, { note }, story) {
      const { base } = draft
      const ids = goingWith(story, note)
        .map(({ id }) => id)
        .filter((id) => base.story.has(id))
      const links = await linksBefore(
        draft,
        base.story.binder.map((row) => row.note.id),
      )
      const linking = linkingTo(links, ids)
      return ids.sort().map((id) => [
        base.story.records.get(id),
        base.heads.get(id)?.revision,
        base.story
          .dependants(id)
          .map(({ record }) => (record.type === 'note' ? record.id : JSON.stringify(record)))
          .sort(),
        linking.get(id)!.sort(),
      ])
    },
    async execute({ draft }, command) {
      const { story } = draft
      const note = story.note(command.note)
      const going = goingWith(story, note.id)
      const words = going.reduce((sum, { id }) => sum + draft.words(id), 0)
      const impact = [
        ...insideImpactOf(going),
        counted(words, 'word'),
        ...linkImpactOf(await linksOf(draft), going),
        ...impactOf(story, going),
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

  'trash.empty': {
    target: () => wholeProject,
    async execute({ draft }, command) {
      if (draft.base.branch.id !== mainBranch)
        throw new InkwardenError('invalid_change', 'Nothing is deleted for good on a branch.', {
          remedy: 'Empty the trash on main.',
        })
      const { story } = draft
      const inTrash = [...story.records.values()].filter(
        (record): record is Note => record.type === 'note' && record.trashedWith !== null,
      )
      const going = command.note === undefined ? inTrash : withFollowers(story, trashed(story, command.note))
      const ids = new Set(going.map(({ id }) => id))
      // What was trashed by itself, earlier, from inside these stays in the trash.
      const orphans = inTrash.filter(({ id, parent }) => !ids.has(id) && parent !== null && ids.has(parent))
      put(
        draft,
        orphans.map((note) => ({ ...note, ...placeIn(story, note.id, null) })),
      )
      const { gone, emptied } = lossOf(draft.story, going)
      put(
        draft,
        emptied,
        gone.map(({ id }) => id),
      )
      const theirs = new Set([...going.map(({ image }) => image), ...emptied.map(({ id }) => id)])
      const pictures = unusedAssets(draft.story).filter(
        ({ id }) => command.note === undefined || theirs.has(id),
      )
      put(
        draft,
        [],
        pictures.map(({ id }) => id),
      )
      erase(
        draft,
        gone.map(({ id }) => id),
      )
      await sweepAssets(draft)
      // What an open branch holds on to is found by these when it closes.
      const effects = gone.map(({ id }) => ({ kind: 'erased' as const, id }))
      return executed({ summary: `Delete ${counted(ids.size, 'note')} for good` }, effects)
    },
  },
}
