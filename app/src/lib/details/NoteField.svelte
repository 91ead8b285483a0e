<!-- @component The control for one typed field of a note, saved as it is changed. -->
<script lang="ts">
  import { limits, type Note, type NoteChanges } from '@inkwarden/protocol'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'
  import { Select } from '../ui'
  import {
    dateReading,
    durationReading,
    numberReading,
    readWhole,
    showWhole,
    type Reading,
  } from '../views/fields/readings'
  import ReferencePicker from '../views/fields/ReferencePicker.svelte'
  import { noteControls, type SimpleField } from './note-fields'
  import NoteText from './NoteText.svelte'

  interface Props {
    note: Note
    field: SimpleField
    id?: string
    placeholder?: string
    'aria-label'?: string
    'aria-describedby'?: string
    'data-autofocus'?: boolean
  }

  let { note, field, placeholder: given, ...rest }: Props = $props()
  const project = getProject()
  const actions = getNoteActions()
  const editable = $derived(project.may('note.update', note.id))
  const { input, placeholder: usual } = $derived(noteControls[field])
  const placeholder = $derived(given ?? (editable ? usual : undefined))
  const stored = $derived(note[field])
  const value = $derived(typeof stored === 'number' ? showWhole(stored) : stored)
  const unset = 'not set'

  function set(next: string | undefined): Promise<boolean> {
    const changes = { [field]: next ?? null }
    return actions.update(note.id, () => changes)
  }

  const writer =
    (name: SimpleField, counts: boolean) =>
    (text: string): NoteChanges => ({ [name]: text.trim() ? (counts ? readWhole(text.trim()) : text) : null })

  function interpret(text: string): Reading | undefined {
    if (field === 'age' || field === 'targetWords') return numberReading(field, text)
    if (input === 'duration') return durationReading(text)
    return input === 'date' ? dateReading(text) : undefined
  }
</script>

{#if input === 'reference'}
  <ReferencePicker
    {...rest}
    of="note"
    {field}
    {value}
    {placeholder}
    exclude={[note.id]}
    readonly={!editable}
    onchoose={set}
  />
{:else if typeof input === 'string'}
  <NoteText
    {...rest}
    noteId={note.id}
    {placeholder}
    {interpret}
    rows={input === 'text' ? 2 : 1}
    maxlength={input === 'text' ? limits.synopsis : limits.title}
    inputmode={input === 'number' ? 'numeric' : undefined}
    onenter={input === 'text' ? undefined : () => {}}
    read={() => value ?? ''}
    write={writer(field, input === 'number')}
  />
{:else}
  <Select
    {...rest}
    options={[unset, ...input]}
    value={value ?? unset}
    disabled={!editable}
    onchoose={(option) => set(option === unset ? undefined : option)}
  />
{/if}
