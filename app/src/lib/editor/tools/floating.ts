import { autoUpdate, computePosition, flip, offset, shift, type Placement } from '@floating-ui/dom'
import { posToDOMRect } from '@tiptap/core'
import type { Attachment } from 'svelte/attachments'
import type { Page } from '../page.svelte'
import type { Span } from '../prose/matches'

/**
 * Keeps an absolutely positioned element beside a passage and inside the pane, as the text changes and reflows.
 * One that fills the `column` stays below the passage, and the pane scrolls to it.
 */
export function beside(
  page: Page,
  span: () => Span | null | undefined,
  placement: Placement,
  { column = false } = {},
): Attachment<HTMLElement> {
  return (element) => {
    const { view } = page.editor
    const { from, to } = span() ?? page.state.selection
    void page.doc
    const passage = { contextElement: view.dom, getBoundingClientRect: () => posToDOMRect(view, from, to) }
    const middleware = column ? [offset(10)] : [offset(6), flip({ padding: 8 }), shift({ padding: 8 })]
    return autoUpdate(
      passage,
      element,
      async () => {
        const { x, y } = await computePosition(passage, element, { placement, middleware })
        Object.assign(element.style, { left: `${column ? 0 : x}px`, top: `${y}px` })
      },
      { layoutShift: false },
    )
  }
}
