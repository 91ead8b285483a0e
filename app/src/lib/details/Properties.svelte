<!-- @component A note's custom properties, or a character's states: names, in order, with a text each. -->
<script lang="ts">
  import { limits, type Note } from '@inkwarden/protocol'
  import ArrowUp from '@lucide/svelte/icons/arrow-up'
  import Plus from '@lucide/svelte/icons/plus'
  import X from '@lucide/svelte/icons/x'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'
  import { IconButton, toast } from '../ui'
  import NoteText from './NoteText.svelte'

  type Entries = [name: string, text: string][]

  let { note, field }: { note: Note; field: 'properties' | 'states' } = $props()
  const project = getProject()
  const actions = getNoteActions()
  const id = $props.id()
  const editable = $derived(project.may('note.update', note.id))
  const names = $derived(Object.keys(note[field] ?? {}))
  const { heading, noun, placeholder } = $derived(
    field === 'states'
      ? { heading: 'State by story phase', noun: 'phase', placeholder: 'Add a phase, such as Act one' }
      : { heading: 'Properties', noun: 'property', placeholder: 'Add one, such as Eye colour' },
  )
  let newName = $state('')
  let nameInput: HTMLInputElement | undefined = $state()

  function changer(noteId: string, key: typeof field) {
    return (edit: (entries: Entries) => Entries): Promise<boolean> =>
      actions.update(
        noteId,
        (now) => ({ [key]: Object.fromEntries(edit(Object.entries(now[key] ?? {}))) }),
        (now) => ({ [key]: now[key] ?? {} }),
      )
  }
  const change = $derived(changer(note.id, field))
  const focus = (name: string) => document.getElementById(`${id}-${names.indexOf(name)}`)?.focus()

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    const name = newName.trim()
    if (!(await change((all) => (all.some(([other]) => other === name) ? all : [...all, [name, '']])))) return
    newName = ''
    focus(name)
  }

  /** An object keeps keys that are whole numbers first, and in their own order. */
  const isNumber = (name = ''): boolean => /^(0|[1-9]\d{0,8})$/.test(name)

  async function raise(name: string, index: number): Promise<void> {
    await change((all) => all.toSpliced(index - 1, 2, ...all.slice(index - 1, index + 1).reverse()))
    focus(name)
  }

  async function remove(name: string): Promise<void> {
    const [edit, index, text = ''] = [change, names.indexOf(name), note[field]?.[name]]
    nameInput?.focus()
    if (!(await edit((all) => all.filter(([other]) => other !== name))) || !text) return
    toast(`Removed “${name}”.`, {
      label: 'Undo',
      run: () => edit((all) => all.toSpliced(index, 0, [name, text])),
    })
  }
</script>

<section class="stack" aria-labelledby={id}>
  <h2 {id}>{heading}</h2>
  {#each names as name, index (name)}
    <div class="property">
      <label for="{id}-{index}">{name}</label>
      <NoteText
        id="{id}-{index}"
        noteId={note.id}
        maxlength={limits.propertyValue}
        read={(now) => now[field]?.[name] ?? ''}
        write={(text, now) => ({ [field]: { ...now[field], [name]: text } })}
      />
      {#if editable && field === 'states' && names.length > 1}
        <IconButton
          icon={ArrowUp}
          label="Move {name} earlier"
          disabled={index === 0 || isNumber(name) || isNumber(names[index - 1])}
          onclick={() => raise(name, index)}
        />
      {/if}
      {#if editable}<IconButton icon={X} label="Remove {name}" onclick={() => remove(name)} />{/if}
    </div>
  {/each}
  {#if editable}
    <form class="row" onsubmit={add}>
      <input
        bind:this={nameInput}
        bind:value={newName}
        aria-label="New {noun}"
        {placeholder}
        required
        maxlength={limits.title}
      />
      <IconButton type="submit" icon={Plus} label="Add {noun}" />
    </form>
  {:else if names.length === 0}
    <p class="hint">None</p>
  {/if}
</section>

<style>
  section {
    gap: 0.375rem;
  }

  h2 {
    color: var(--ink-soft);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  form {
    gap: var(--space-1);
  }

  .property {
    display: grid;
    grid-template-columns: 30% minmax(0, 1fr);
    grid-auto-flow: column;
    align-items: center;
    gap: var(--space-1);
  }

  label {
    color: var(--ink-faint);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
