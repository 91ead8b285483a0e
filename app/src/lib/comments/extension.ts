import { Extension, type Editor } from '@tiptap/core'
import { Plugin } from '@tiptap/pm/state'
import type { Project } from '../project/project.svelte'
import { anchorOf } from './anchors'
import { highlights, mark, placesIn } from './highlights'
import { NoteComments, openComments } from './note-comments.svelte'

const byEditor = new WeakMap<Editor, NoteComments>()

/** Shows a note's comments in its editor, and tells the Comments tab where their passages are. */
export function commenting(project: Project, noteId: string): Extension {
  const comments = new NoteComments(project, noteId)
  return Extension.create({
    name: 'commenting',
    addProseMirrorPlugins() {
      const { editor } = this
      byEditor.set(editor, comments)
      const open = (id: string | undefined): void => {
        comments.current = id
        // A writer who has put the sidebar away is only placing the cursor.
        if (id && (!editor.isEditable || project.panes.shows('sidebar'))) project.showSidebar('comments')
      }
      const following = new Plugin({
        view(view) {
          openComments.set(noteId, comments)
          const stop = comments.watch((marked) => view.dispatch(mark(view.state.tr, marked)))
          return {
            update({ state }, previous) {
              if (placesIn(state) !== placesIn(previous)) comments.places = placesIn(state)
            },
            destroy() {
              stop()
              if (openComments.get(noteId) === comments) openComments.delete(noteId)
            },
          }
        },
      })
      return [highlights(open), following]
    },
  })
}

/** Starts a thread on the selected text or, with none, on the note. The editor may be read-only. */
export function startComment(editor: Editor): boolean {
  const comments = byEditor.get(editor)
  if (!comments?.may('comment.add')) return false
  const { from, to } = editor.state.selection
  comments.start(anchorOf(editor.state, from, to))
  return true
}
