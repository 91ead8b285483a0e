import { isWebAddress } from '@inkwarden/protocol/document'
import { Plugin } from '@tiptap/pm/state'
import type { Mark } from '@tiptap/pm/model'

/**
 * A click opens a linked note. A web link takes Mod+click while the text can be edited, so that a stray click
 * never leaves the page. Mod+Enter follows either at the cursor.
 */
export function links(openNote: (noteId: string) => void): Plugin {
  function follow({ type, attrs }: Mark): boolean {
    if (type.name === 'noteLink') openNote(attrs.note)
    else if (type.name === 'link' && isWebAddress(attrs.href))
      window.open(attrs.href, '_blank', 'noopener,noreferrer')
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
          if (note) return follow(state.schema.mark('noteLink', { note }))
          const meant = !editable || event.metaKey || event.ctrlKey
          return meant && follow(state.schema.mark('link', { href: anchor.getAttribute('href') }))
        },
      },
      handleKeyDown({ state }, { key, metaKey, ctrlKey, altKey, shiftKey }) {
        if (key !== 'Enter' || !(metaKey || ctrlKey) || altKey || shiftKey) return false
        const { nodeBefore, nodeAfter } = state.selection.$head
        return [...(nodeAfter?.marks ?? []), ...(nodeBefore?.marks ?? [])].some(follow)
      },
      // An address pasted over words links them.
      handlePaste({ state, dispatch }, event) {
        const href = event.clipboardData?.getData('text/plain').trim()
        const { from, to, empty } = state.selection
        if (empty || !isWebAddress(href) || /\s/.test(href)) return false
        dispatch(state.tr.addMark(from, to, state.schema.mark('link', { href })))
        return true
      },
    },
  })
}
