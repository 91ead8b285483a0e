<!--
@component
A text field of a note. It saves after a pause and on leaving. What is being typed is never replaced by a change
from elsewhere, and stays in the field if it could not be saved.
-->
<script lang="ts">
  import type { Note, NoteFields } from '@inkwarden/protocol'
  import { onDestroy } from 'svelte'
  import type { HTMLTextareaAttributes } from 'svelte/elements'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'

  interface Props extends HTMLTextareaAttributes {
    noteId: string
    read: (note: Note) => string
    write: (text: string, note: Note) => Partial<NoteFields>
    /** No box: it looks like the text around it. */
    bare?: boolean
    /** Makes it one line, which Enter ends. */
    onenter?: () => void
  }

  let { noteId, read, write, bare, onenter, required, rows = 1, ...rest }: Props = $props()
  const project = getProject()
  const actions = getNoteActions()
  const pauseMilliseconds = 1_500

  const note = $derived(project.notes.get(noteId))
  let draft: string | undefined = $state()
  const text = $derived(draft ?? (note ? read(note) : ''))
  let unsent: (() => Promise<boolean>) | undefined
  let saving = Promise.resolve(true)
  let timer: ReturnType<typeof setTimeout>

  function type(typed: string): void {
    const [id, change] = [noteId, write]
    const value = onenter ? typed.replace(/\p{Cc}+/gu, ' ') : typed
    draft = value
    unsent = required && !value.trim() ? undefined : () => actions.update(id, (now) => change(value, now))
    clearTimeout(timer)
    timer = setTimeout(save, pauseMilliseconds)
  }

  function save(): Promise<boolean> {
    clearTimeout(timer)
    const send = unsent
    unsent = undefined
    if (!send) return saving
    const sent = send().then((saved) => {
      if (!saved && saving === sent) unsent ??= send
      return saved
    })
    return (saving = sent)
  }

  async function leave(): Promise<void> {
    const left = draft
    if ((await save()) && draft === left) draft = undefined
  }

  function press(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.isComposing || !onenter) return
    event.preventDefault()
    void save()
    onenter()
  }

  onDestroy(save)
</script>

<svelte:window onbeforeunload={(event) => unsent && (void save(), event.preventDefault())} />

<!-- An unseen copy of the text gives the field its height. -->
<div class={{ bare }} data-text="{text} ">
  <textarea
    {...rest}
    {rows}
    bind:value={() => text, type}
    readonly={!project.may('note.update', noteId)}
    onblur={leave}
    onkeydown={press}></textarea>
</div>

<style>
  div {
    display: grid;
    grid-template-columns: 100%;
  }

  div::after,
  textarea {
    grid-area: 1 / 1;
    padding: 0.375rem 0.625rem;
    overflow-wrap: anywhere;
    letter-spacing: inherit;
    white-space: pre-wrap;
  }

  div::after {
    border: 1px solid;
    content: attr(data-text);
    visibility: hidden;
  }

  textarea {
    overflow: hidden;
    resize: none;
  }

  textarea:read-only {
    border-color: var(--line);
    background: none;
  }

  .bare::after,
  .bare textarea {
    padding: 0;
    border: 0;
    border-radius: 0;
    outline: none;
    background: none;
  }
</style>
