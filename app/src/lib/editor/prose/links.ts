import { isWebAddress } from '@inkwarden/protocol/document'
import { getMarkRange } from '@tiptap/core'
import type { Mark } from '@tiptap/pm/model'
import { Plugin, type EditorState, type Transaction } from '@tiptap/pm/state'
import { whereFor } from '../../palette/keys'
import type { Where } from '../../project/layout'
import type { Span } from './matches'

const isLink = ({ type }: Mark): boolean => type.name === 'link' || type.name === 'noteLink'

/** The link that the cursor touches, or that the selection starts in. */
export function linkAt({ selection: { $from, empty } }: EditorState): (Span & { mark: Mark }) | undefined {
  const mark =
    $from.nodeAfter?.marks.find(isLink) ?? (empty ? $from.nodeBefore?.marks.find(isLink) : undefined)
  const range = mark && getMarkRange($from, mark.type, mark.attrs)
  return range ? { ...range, mark } : undefined
}

/** Gives words a link in place of any that they have. Without `link`, they are left with none. */
export function setLink(tr: Transaction, { from, to }: Span, link?: Mark): Transaction {
  const { marks } = tr.doc.type.schema
  tr.removeMark(from, to, marks.link).removeMark(from, to, marks.noteLink)
  return link ? tr.addMark(from, to, link) : tr
}

/** Puts linked words in place of a span. */
export function writeLink(tr: Transaction, { from, to }: Span, words: string, link: Mark): Transaction {
  return setLink(tr.insertText(words, from, to), { from, to: from + words.length }, link)
}

/** An address as people type it, where `example.com/chart` is meant as a web page and `a@example.com` as an email. */
export function addressIn(typed: string): string | undefined {
  const text = typed.trim()
  if (/\s/.test(text)) return undefined
  if (isWebAddress(text)) return text
  if (/^[^@:/]+@[^@:/]+\.\p{L}{2,}$/u.test(text)) return `mailto:${text}`
  return /^(?:[\p{L}\p{N}-]+\.)+\p{L}{2,}(?:[/?#]|$)/u.test(text) ? `https://${text}` : undefined
}

/**
 * A click or Alt+Enter opens a linked note; with Mod it opens in a tab, and with Mod+Alt in a split. A web link
 * needs Mod+click while the text can be edited, so that a stray click never leaves the page.
 */
export function links(openNote: (noteId: string, where?: Where) => void): Plugin {
  function follow({ type, attrs }: Mark, where?: Where): boolean {
    if (type.name === 'noteLink') openNote(attrs.note, where)
    else if (isWebAddress(attrs.href)) window.open(attrs.href, '_blank', 'noopener,noreferrer')
    else return false
    return true
  }

  return new Plugin({
    props: {
      handleDOMEvents: {
        click({ state, editable }, event) {
          const anchor = (event.target as Element).closest('a')
          if (!anchor) return false
          event.preventDefault()
          if (event.shiftKey || document.getSelection()?.isCollapsed === false) return false
          const { note } = anchor.dataset
          const where = whereFor(event)
          if (note) return follow(state.schema.mark('noteLink', { note }), where)
          const meant = !editable || where !== undefined
          return meant && follow(state.schema.mark('link', { href: anchor.getAttribute('href') }), where)
        },
      },
      handleKeyDown({ state }, event) {
        const where = whereFor(event)
        if (event.key !== 'Enter' || event.shiftKey || (!where && !event.altKey)) return false
        const link = linkAt(state)
        return link !== undefined && follow(link.mark, where)
      },
      // An address pasted over words links them.
      handlePaste({ state, dispatch }, event) {
        const href = event.clipboardData?.getData('text/plain').trim()
        if (state.selection.empty || !isWebAddress(href) || /\s/.test(href)) return false
        dispatch(setLink(state.tr, state.selection, state.schema.mark('link', { href })))
        return true
      },
    },
  })
}
