import type { Anchor } from '@inkwarden/protocol'
import { Plugin, PluginKey, type EditorState, type Transaction } from '@tiptap/pm/state'
import { Decoration, DecorationSet } from '@tiptap/pm/view'
import { isShared } from '../editor/prose/changes'
import type { Span } from '../editor/prose/matches'
import { spanOf } from './anchors'
import './highlights.css'

/** The passages to keep track of, by id. One that is not `drawn` only has its place followed. */
export type Marked = ReadonlyMap<string, { anchor: Anchor; drawn: boolean; current: boolean }>
export type Places = ReadonlyMap<string, Span>

interface Highlights {
  marked: Marked
  places: Places
  decorations: DecorationSet
}

const key = new PluginKey<Highlights>('comments')

export const mark = (tr: Transaction, marked: Marked): Transaction => tr.setMeta(key, marked)
export const placesIn = (state: EditorState): Places => key.getState(state)!.places

/** This person's own typing moves a passage at once, even where its anchor has to wait for the server to renew it. */
function placesAfter(tr: Transaction, before: EditorState, marked: Marked, known: Highlights): Places {
  const places = new Map<string, Span>()
  for (const [id, { anchor }] of marked) {
    const was = known.places.get(id)
    const held = known.marked.get(id)?.anchor
    const renewed = held?.start !== anchor.start || held.end !== anchor.end
    // During this person's own change Yjs is a step behind, so it is not asked.
    const now =
      isShared(tr) || (!tr.docChanged && (renewed || !was))
        ? spanOf(before, anchor)
        : was && { from: tr.mapping.map(was.from), to: tr.mapping.map(was.to, -1) }
    if (now && now.from < now.to) places.set(id, now)
  }
  return places
}

/** Draws the commented passages. `onclick` gets the thread with the shortest passage under the pointer. */
export function highlights(onclick: (id: string | undefined) => void): Plugin {
  return new Plugin<Highlights>({
    key,
    state: {
      init: () => ({ marked: new Map(), places: new Map(), decorations: DecorationSet.empty }),
      apply(tr, known, before) {
        const marked = (tr.getMeta(key) as Marked | undefined) ?? known.marked
        if (marked === known.marked && (!tr.docChanged || marked.size === 0)) return known
        const places = placesAfter(tr, before, marked, known)
        if (marked === known.marked && !isShared(tr) && places.size === known.places.size)
          return { marked, places, decorations: known.decorations.map(tr.mapping, tr.doc) }
        const drawn = [...places].flatMap(([id, { from, to }]) => {
          const { drawn, current } = marked.get(id)!
          return drawn
            ? Decoration.inline(from, to, { class: current ? 'commented current-comment' : 'commented' })
            : []
        })
        return { marked, places, decorations: DecorationSet.create(tr.doc, drawn) }
      },
    },
    props: {
      decorations: (state) => key.getState(state)!.decorations,
      handleClick({ state }, pos) {
        const { marked, places } = key.getState(state)!
        const [shortest] = [...places]
          .filter(([id, { from, to }]) => marked.get(id)!.drawn && from <= pos && pos <= to)
          .sort(([, a], [, b]) => a.to - a.from - (b.to - b.from))
        onclick(shortest?.[0])
        return false
      },
    },
  })
}
