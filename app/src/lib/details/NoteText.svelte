<!-- @component A text field of a note, saved as it is typed. A title or a date is one value, and any longer text is merged. -->
<script lang="ts">
  import type { Note, NoteChanges } from '@inkwarden/protocol'
  import type { ComponentProps } from 'svelte'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'
  import SavedText from '../views/fields/SavedText.svelte'

  interface Props extends Omit<ComponentProps<typeof SavedText>, 'value' | 'save'> {
    noteId: string
    read: (note: Note) => string
    write: (text: string, note: Note) => NoteChanges
  }

  let { noteId, read, write, ...rest }: Props = $props()
  const project = getProject()
  const actions = getNoteActions()
  const note = $derived(project.story.storedNote(noteId))

  /** Bound to this note, so that a save which comes late cannot reach the next one. */
  const saveTo = (id: string, change: Props['write'], merges: boolean) => (text: string, was: string) =>
    actions.update(id, (now) => change(text, now), merges ? (now) => change(was, now) : undefined)
</script>

<SavedText
  {...rest}
  value={note ? read(note) : ''}
  save={saveTo(noteId, write, !rest.onenter)}
  readonly={!project.may('note.update', noteId)}
/>
