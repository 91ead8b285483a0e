import type { Editor } from '@tiptap/core'
import type { Node } from '@tiptap/pm/model'
import { Decoration, DecorationSet } from '@tiptap/pm/view'
import { diffWordsWithSpace } from 'diff'
import { createProse } from './create'
import { lettersOf } from './footnotes'

const patienceMilliseconds = 1_000

/** The text with one character for each position, so that an offset in it is a position in the document. */
function positional(doc: Node): string {
  const blocks = doc.children.map((block) => (block.isLeaf ? '\n' : `\n${lettersOf(block)}\n`))
  return blocks.join('')
}

/** Shows `copy` read-only. Its words that `present` lacks have the class `missing`. */
export function showCopy(element: HTMLElement, copy: Node, present: Node): Editor {
  const changes = diffWordsWithSpace(positional(present), positional(copy), { timeout: patienceMilliseconds })
  const missing: Decoration[] = []
  let pos = 0
  // Texts that differ too much to compare in time are shown as differing throughout.
  for (const { value, added, removed } of changes ?? [
    { value: positional(copy), added: true, removed: false },
  ]) {
    if (added) missing.push(Decoration.inline(pos, pos + value.length, { class: 'missing' }))
    if (!removed) pos += value.length
  }
  const decorations = DecorationSet.create(copy, missing)
  return createProse(element, {
    content: copy.toJSON(),
    editable: false,
    editorProps: {
      attributes: { class: 'prose', role: 'document', 'aria-label': 'Recovered text', tabindex: '0' },
      decorations: () => decorations,
    },
  })
}
