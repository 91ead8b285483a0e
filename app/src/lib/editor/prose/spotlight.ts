import { Plugin, PluginKey, type EditorState, type Transaction } from '@tiptap/pm/state'
import { Decoration, DecorationSet } from '@tiptap/pm/view'
import {
  absolutePositionToRelativePosition,
  relativePositionToAbsolutePosition,
  ySyncPluginKey,
  type ProsemirrorBinding,
} from 'y-prosemirror'
import * as Y from 'yjs'
import { isShared } from './changes'
import type { Span } from './matches'

export const bindingOf = (state: EditorState): ProsemirrorBinding => ySyncPluginKey.getState(state).binding

/** A position that holds on to the character before it (-1) or after it (0). */
function pin({ doc, type, mapping }: ProsemirrorBinding, pos: number, side: -1 | 0): Y.RelativePosition {
  const relative = absolutePositionToRelativePosition(pos, type, mapping)
  const at = Y.createAbsolutePositionFromRelativePosition(relative, doc)
  return at ? Y.createRelativePositionFromTypeIndex(at.type, at.index, side) : relative
}

/** The ends of a span, which take in nothing that is typed next to them. */
export function pinsOf(state: EditorState, { from, to }: Span): [Y.RelativePosition, Y.RelativePosition] {
  const binding = bindingOf(state)
  return [pin(binding, from, from < to ? 0 : -1), pin(binding, to, -1)]
}

export interface Spotlight {
  plugin: Plugin
  show(tr: Transaction, span: Span | null): Transaction
  /** Null once the passage's paragraph is gone. */
  spanIn(state: EditorState): Span | null
}

/** Marks one passage while the focus is in a field or panel about it, and follows it through everyone's edits. */
export function spotlight(className: string): Spotlight {
  const key = new PluginKey<Span | null>('spotlight')
  let pins: Y.RelativePosition[] = []

  function repinned(state: EditorState): Span | null {
    const { doc, type, mapping } = bindingOf(state)
    const [from, to] = pins.map((at) => relativePositionToAbsolutePosition(doc, type, at, mapping))
    return typeof from === 'number' && typeof to === 'number' ? { from, to: Math.max(from, to) } : null
  }

  const plugin = new Plugin<Span | null>({
    key,
    state: {
      init: () => null,
      apply(tr, span, before) {
        if (tr.getMeta(key) !== undefined) return tr.getMeta(key)
        if (!span || !tr.docChanged) return span
        if (isShared(tr)) return repinned(before)
        const to = tr.mapping.map(span.to, -1)
        return { from: Math.min(tr.mapping.map(span.from), to), to }
      },
    },
    // It must come after the sync plugin, so that Yjs has the change by now.
    view: () => ({
      update({ state }, previous) {
        const span = key.getState(state)
        if (span && span !== key.getState(previous)) pins = pinsOf(state, span)
      },
    }),
    props: {
      decorations(state) {
        const span = key.getState(state)
        return (
          span &&
          DecorationSet.create(state.doc, [Decoration.inline(span.from, span.to, { class: className })])
        )
      },
    },
  })
  return { plugin, show: (tr, span) => tr.setMeta(key, span), spanIn: (state) => key.getState(state) ?? null }
}
