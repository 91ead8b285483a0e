import { moreHidden } from '@inkwarden/protocol/document'
import type { Slice } from '@tiptap/pm/model'
import { Plugin, PluginKey, type Command, type EditorState, type Transaction } from '@tiptap/pm/state'
import { Decoration, DecorationSet } from '@tiptap/pm/view'
import { selectedParagraphs } from './blocks'
import { isShared, redecorate, type Block } from './changes'

/** A release's id, `never`, or null for a paragraph that is revealed with its note. */
export type Reveal = string | null

/** Earliest first. */
export type Releases = readonly { id: string; title: string }[]

export function mostHidden(reveals: Reveal[], releases: Releases): Reveal {
  const ids = releases.map(({ id }) => id)
  return reveals.reduce(
    (most, reveal) => moreHidden(most ?? undefined, reveal ?? undefined, ids) ?? null,
    null,
  )
}

function revealLabel(reveal: string, releases: Releases): string {
  const release = releases.find(({ id }) => id === reveal)
  if (release) return `Until ${release.title}`
  return reveal === 'never' ? 'Never revealed' : 'Held back'
}

export function revealsIn(state: EditorState): Reveal[] {
  return selectedParagraphs(state).map(({ node }) => node.attrs.reveal)
}

export function holdBack(reveal: Reveal): Command {
  return (state, dispatch) => {
    const { tr } = state
    for (const { pos } of selectedParagraphs(state)) tr.setNodeAttribute(pos, 'reveal', reveal)
    dispatch?.(tr)
    return tr.docChanged
  }
}

const key = new PluginKey<DecorationSet>('reveal')

/** Draws the labels again, as after a release has been renamed. */
export const relabel: Command = (state, dispatch) => {
  dispatch?.(state.tr.setMeta(key, true))
  return true
}

/** Labels paragraphs that are held back, and keeps their words held back in whatever paragraph they come to stand. */
export function reveals(releases: () => Releases): Plugin {
  /** What is being pasted or dropped. Its first and last paragraphs run into others, and lose their attributes. */
  let arriving: Slice | undefined

  function label({ node, pos }: Block): Decoration[] {
    if (!node.attrs.reveal) return []
    const attributes = { 'data-held': revealLabel(node.attrs.reveal, releases()) }
    return [Decoration.node(pos, pos + node.nodeSize, attributes)]
  }

  /** Where held words are after a transaction: what followed each replaced range, and the ends of a paste. */
  function landings(tr: Transaction): { pos: number; reveal: Reveal }[] {
    const found: { pos: number; reveal: Reveal }[] = []
    const pasted = ['paste', 'drop'].includes(tr.getMeta('uiEvent')) ? arriving?.content : undefined
    tr.mapping.maps.forEach((map, index) => {
      map.forEach((_oldFrom, oldTo, newFrom, newTo) => {
        const land = (pos: number, reveal?: Reveal): void => {
          if (reveal) found.push({ pos: tr.mapping.slice(index + 1).map(pos), reveal })
        }
        const $rest = tr.docs[index]?.resolve(oldTo)
        if ($rest?.nodeAfter) land(newTo, $rest.parent.attrs.reveal)
        if (!pasted || newFrom === newTo) return
        land(newFrom, pasted.firstChild?.attrs.reveal)
        land(newTo, pasted.lastChild?.attrs.reveal)
      })
    })
    return found
  }

  return new Plugin({
    key,
    state: {
      init: (_config, { doc }) => redecorate(DecorationSet.empty, undefined, doc, label),
      apply(tr, set) {
        if (tr.getMeta(key)) return redecorate(DecorationSet.empty, undefined, tr.doc, label)
        return tr.docChanged ? redecorate(set, tr.before, tr.doc, label) : set
      },
    },
    appendTransaction(transactions, _before, { tr }) {
      if (transactions.some(isShared)) return null
      transactions.forEach((change, index) => {
        for (const { pos, reveal } of landings(change)) {
          const mapped = transactions.slice(index + 1).reduce((at, later) => later.mapping.map(at), pos)
          const $pos = tr.doc.resolve(mapped)
          if (!$pos.parent.isTextblock) continue
          const held = mostHidden([$pos.parent.attrs.reveal, reveal], releases())
          if (held !== $pos.parent.attrs.reveal) tr.setNodeAttribute($pos.before(), 'reveal', held)
        }
      })
      return tr.docChanged ? tr : null
    },
    props: {
      decorations: (state) => key.getState(state),
      transformPasted: (slice) => (arriving = slice),
    },
  })
}
