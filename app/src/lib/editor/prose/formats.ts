import { toggleMark } from '@tiptap/pm/commands'
import type { Command, EditorState } from '@tiptap/pm/state'
import { breakScene } from './blocks'

const formats = ['bold', 'italic', 'underline', 'strike', 'highlight', 'link', 'noteLink'] as const
export type Format = (typeof formats)[number]

export function toggleFormat(name: Format): Command {
  return (state, dispatch) =>
    toggleMark(state.schema.mark(name).type, null, { removeWhenPresent: false })(state, dispatch)
}

/** Whether what is typed next, or the start of the selection, has this format. */
export function hasFormat({ storedMarks, selection: { $from, empty } }: EditorState, name: Format): boolean {
  const marks = empty ? (storedMarks ?? $from.marks()) : ($from.nodeAfter?.marks ?? [])
  return marks.some(({ type }) => type.name === name)
}

/** By name, since removing every mark would also settle suggestions behind the ledger's back. */
export const clearFormatting: Command = ({ tr, schema, selection }, dispatch) => {
  for (const name of formats) tr.removeMark(selection.from, selection.to, schema.marks[name])
  dispatch?.(tr.setStoredMarks([]))
  return true
}

export const insertSceneBreak: Command = (state, dispatch) => {
  dispatch?.(breakScene(state.tr))
  return true
}
