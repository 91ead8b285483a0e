import { Extension } from '@tiptap/core'
import { Plugin } from '@tiptap/pm/state'

/**
 * Puts typed text in before the input rules read it. Tiptap drops a rule if a plugin amends the keystroke that set it
 * off, as `authorship` does with the first key in a note and with any key next to a model's words.
 */
export const typing = Extension.create({
  name: 'typing',
  priority: 1_000,
  addProseMirrorPlugins: () => [
    new Plugin({
      props: {
        handleTextInput(view, _from, _to, text, insert) {
          if (!text || view.composing) return false
          view.dispatch(insert())
          const { empty, head, $head } = view.state.selection
          // A spelling correction may land away from the cursor.
          if (empty && $head.nodeBefore?.text?.endsWith(text))
            view.someProp('handleTextInput', (rules) => rules(view, head, head, '', () => view.state.tr))
          return true
        },
      },
    }),
  ],
})
