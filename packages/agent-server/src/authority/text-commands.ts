import type { Story } from '@inkwarden/protocol'
import type { Target } from '@inkwarden/protocol/rules'
import type * as Y from 'yjs'
import { saveVersion } from '../ledger/versions.js'
import { linkResolver } from '../story/naming.js'
import { notFound } from '../story/parse.js'
import {
  editText,
  matchedSpans,
  offerText,
  previewDiff,
  readBlocks,
  resolveSuggestions,
  writeText,
  type Stamp,
  type TextChange,
} from '../text/index.js'
import { fromMarkdown } from '../text/markdown.js'
import type { Executed, Execution, Handlers } from './handler.js'
import { checkShowsText, noteTarget } from './targets.js'

const target = (story: Story, command: { note: string }): Target => noteTarget(story.note(command.note))

/** The stamp, with the order of the releases. */
export const ordered = ({ draft, stamp }: Execution): Stamp => ({
  ...stamp,
  releases: draft.story.releases.map(({ id }) => id),
})

async function changeText(
  execution: Execution,
  id: string,
  verb: string,
  apply: (doc: Y.Doc, stamp: Stamp) => TextChange | undefined,
): Promise<Executed> {
  const { draft } = execution
  const doc = await draft.text(id)
  const before = readBlocks(doc, 'proposed')
  const change = apply(doc, ordered(execution))
  const blocks = readBlocks(doc, 'proposed')
  return {
    preview: {
      summary: `${verb} “${draft.story.note(id).title}”`,
      diff: previewDiff(before, blocks),
    },
    done: [{ effects: change ? [{ kind: 'text', id, change }] : [] }],
    blocks,
  }
}

export const textCommands: Handlers<`text.${'edit' | 'write' | 'resolve' | 'restore' | 'offer'}`> = {
  'text.edit': {
    target,
    basis: async (draft, { note, edits }) => matchedSpans((await draft.committed(note)).doc, edits),
    execute(execution, { note, edits }) {
      return changeText(execution, note, 'Edit', (doc, stamp) =>
        editText(doc, edits, stamp, { resolveLink: linkResolver(execution.draft.story) }),
      )
    },
  },

  'text.write': {
    target,
    basis: (draft, { note, where }) => where === 'replace' && draft.base.heads.get(note)?.revision,
    execute(execution, { note, text, where }) {
      checkShowsText(execution.draft.story.note(note))
      const blocks = fromMarkdown(text, { resolveLink: linkResolver(execution.draft.story) })
      return changeText(execution, note, where === 'replace' ? 'Rewrite' : 'Add to', (doc, stamp) =>
        writeText(doc, blocks, where, stamp),
      )
    },
  },

  'text.offer': {
    target,
    execute(execution, command) {
      const { draft, author } = execution
      return changeText(execution, command.note, 'Suggest a change to', (doc, stamp) =>
        offerText(
          doc,
          command,
          { ...stamp, ai: true, suggestBy: `AI, for ${author.name}` },
          { resolveLink: linkResolver(draft.story) },
        ),
      )
    },
  },

  'text.resolve': {
    target,
    async execute(execution, { note: id, decision, suggestions }) {
      const { draft } = execution
      const resolved = resolveSuggestions(await draft.text(id), decision, suggestions, ordered(execution))
      return {
        preview: {
          summary: `${decision === 'accept' ? 'Accept' : 'Reject'} suggestions in “${draft.story.note(id).title}”`,
        },
        done: resolved.map(({ origin, change }) => ({ origin, effects: [{ kind: 'text', id, change }] })),
      }
    },
  },

  'text.restore': {
    target,
    async execute(execution, { note: noteId, version: id }) {
      const { draft, storage } = execution
      const { blocks } = await draft.sql
        .selectFrom('versions')
        .select('blocks')
        .where((row) => row.and({ id, noteId, projectId: draft.base.branch.projectId }))
        .executeTakeFirstOrThrow(() => notFound('version'))
      // With storage full the restore goes ahead: the ledger can still undo it.
      const present = readBlocks(await draft.text(noteId), 'settled')
      await saveVersion(draft, storage, {
        noteId,
        kind: 'before-restore',
        title: 'Before restoring',
        blocks: present,
      })
      return changeText(execution, noteId, 'Restore a version of', (doc, stamp) =>
        writeText(doc, blocks, 'replace', stamp),
      )
    },
  },
}
