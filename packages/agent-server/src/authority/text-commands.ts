import type { Story } from '@inkwarden/protocol'
import type { Target } from '@inkwarden/protocol/rules'
import type * as Y from 'yjs'
import type { Draft } from '../ledger/draft.js'
import { saveVersion } from '../ledger/versions.js'
import { linkResolver } from '../story/naming.js'
import { notFound } from '../story/parse.js'
import {
  editText,
  matchedSpans,
  previewDiff,
  readBlocks,
  resolveSuggestions,
  writeText,
  type TextChange,
} from '../text/index.js'
import { fromMarkdown } from '../text/markdown.js'
import type { Executed, Handlers } from './handler.js'
import { noteTarget } from './targets.js'

const target = (story: Story, command: { note: string }): Target => noteTarget(story.note(command.note))

async function changeText(
  draft: Draft,
  id: string,
  verb: string,
  apply: (doc: Y.Doc) => TextChange | undefined,
): Promise<Executed> {
  const doc = await draft.text(id)
  const before = readBlocks(doc, 'proposed')
  const change = apply(doc)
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

export const textCommands: Handlers<`text.${'edit' | 'write' | 'resolve' | 'restore'}`> = {
  'text.edit': {
    target,
    basis: async (draft, { note, edits }) => matchedSpans((await draft.committed(note)).doc, edits),
    execute({ draft, stamp }, { note, edits }) {
      return changeText(draft, note, 'Edit', (doc) =>
        editText(doc, edits, stamp, { resolveLink: linkResolver(draft.story) }),
      )
    },
  },

  'text.write': {
    target,
    basis: (draft, { note, where }) => where === 'replace' && draft.base.heads.get(note)?.revision,
    execute({ draft, stamp }, { note, text, where }) {
      const blocks = fromMarkdown(text, { resolveLink: linkResolver(draft.story) })
      return changeText(draft, note, where === 'replace' ? 'Rewrite' : 'Add to', (doc) =>
        writeText(doc, blocks, where, stamp),
      )
    },
  },

  'text.resolve': {
    target,
    async execute({ draft, stamp }, { note: id, decision, suggestions }) {
      const resolved = resolveSuggestions(await draft.text(id), decision, suggestions, stamp)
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
    async execute({ draft, stamp, storage }, { note: noteId, version: id }) {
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
      return changeText(draft, noteId, 'Restore a version of', (doc) =>
        writeText(doc, blocks, 'replace', stamp),
      )
    },
  },
}
