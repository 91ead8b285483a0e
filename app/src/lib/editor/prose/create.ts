import { Editor, Extension, type AnyExtension, type EditorOptions } from '@tiptap/core'
import { dropCursor } from '@tiptap/pm/dropcursor'
import { gapCursor } from '@tiptap/pm/gapcursor'
import { keymap } from '@tiptap/pm/keymap'
import { Plugin, type Command, type Transaction } from '@tiptap/pm/state'
import type { EditorView } from '@tiptap/pm/view'
import { redo, undo, ySyncPlugin, yUndoPlugin, yUndoPluginKey } from 'y-prosemirror'
import type { Awareness } from 'y-protocols/awareness'
import type * as Y from 'yjs'
import { authorship } from './authorship'
import { copying } from './copying'
import { cursors } from './cursors'
import { drawing, schemaSpec } from './drawing'
import { footnotes } from './footnotes'
import { pasting } from './pasting'
import { shortcuts } from './shortcuts'
import { typing } from './typing'

/** Draws a note's text and lets it be copied. `extensions` add whatever else it does. */
export function createProse(element: HTMLElement, options: Partial<EditorOptions>): Editor {
  const clipboard = Extension.create({
    name: 'copying',
    addProseMirrorPlugins() {
      return [copying(this.editor.schema)]
    },
  })
  return new Editor({
    ...options,
    element,
    schemaSpec,
    extensions: [...drawing, clipboard, ...(options.extensions ?? [])],
    enableCoreExtensions: { clipboardTextSerializer: false, delete: false },
  })
}

/** Takes the key even when there is nothing to undo, which keeps the browser's own undo away from the text. */
const always =
  (command: Command): Command =>
  (state) =>
    command(state) || true

const menuUndo = new Plugin({
  props: {
    handleDOMEvents: {
      beforeinput({ state, editable }, event) {
        const command = { historyUndo: undo, historyRedo: redo }[event.inputType]
        if (!command || !editable) return false
        event.preventDefault()
        return command(state)
      },
    },
  },
})

/** Makes a change that undo takes back by itself, whatever is typed just before or after it. */
export function dispatchAlone(view: EditorView, tr: Transaction): void {
  const history = yUndoPluginKey.getState(view.state)?.undoManager
  history?.stopCapturing()
  view.dispatch(tr)
  history?.stopCapturing()
}

export interface SharedText {
  fragment: Y.XmlFragment
  awareness: Awareness
}

/**
 * Binds an editor to a shared text. Binding writes nothing, and undo takes back only this person's changes.
 * `more` run after the plugins that do so.
 */
export function editing({ fragment, awareness }: SharedText, more: Plugin[]): AnyExtension[] {
  const plugins = Extension.create({
    name: 'editing',
    addProseMirrorPlugins: () => [
      ySyncPlugin(fragment),
      cursors(awareness),
      // Undoing the making of one of these leaves it, if someone else has typed in it.
      yUndoPlugin({ protectedNodes: new Set(['paragraph', 'footnote']) }),
      keymap({ 'Mod-z': always(undo), 'Mod-Shift-z': always(redo), 'Mod-y': always(redo) }),
      menuUndo,
      authorship(),
      footnotes(),
      ...more,
      pasting(),
      gapCursor(),
      dropCursor({ color: 'var(--accent)' }),
    ],
  })
  return [typing, shortcuts, plugins]
}
