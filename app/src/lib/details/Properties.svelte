<script lang="ts">
  import { limits, type Note } from '@inkwarden/protocol'
  import Plus from '@lucide/svelte/icons/plus'
  import X from '@lucide/svelte/icons/x'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'
  import { IconButton } from '../ui'
  import NoteText from './NoteText.svelte'

  let { note }: { note: Note } = $props()
  const project = getProject()
  const actions = getNoteActions()
  const id = $props.id()
  const editable = $derived(project.may('note.update', note.id))
  const names = $derived(Object.keys(note.properties).sort((a, b) => a.localeCompare(b)))
  let newName = $state('')
  let nameInput: HTMLInputElement | undefined = $state()

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    const name = newName.trim()
    if (!(await actions.update(note.id, ({ properties }) => ({ properties: { [name]: '', ...properties } }))))
      return
    newName = ''
    document.getElementById(`${id}-${names.indexOf(name)}`)?.focus()
  }

  function remove(name: string): void {
    nameInput?.focus()
    void actions.update(note.id, ({ properties: { [name]: removed, ...properties } }) => ({ properties }))
  }
</script>

<section class="stack" aria-labelledby={id}>
  <h2 {id}>Properties</h2>
  {#each names as name, index (name)}
    <div class="property">
      <label for="{id}-{index}">{name}</label>
      <NoteText
        id="{id}-{index}"
        noteId={note.id}
        maxlength={limits.propertyValue}
        read={({ properties }) => properties[name] ?? ''}
        write={(text, { properties }) => ({ properties: { ...properties, [name]: text } })}
      />
      {#if editable}<IconButton icon={X} label="Remove {name}" onclick={() => remove(name)} />{/if}
    </div>
  {/each}
  {#if editable}
    <form class="row" onsubmit={add}>
      <input
        bind:this={nameInput}
        bind:value={newName}
        aria-label="New property"
        placeholder="Add one, such as Eye colour"
        required
        maxlength={limits.title}
      />
      <IconButton type="submit" icon={Plus} label="Add property" />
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
    grid-template-columns: 30% minmax(0, 1fr) auto;
    align-items: center;
    gap: var(--space-1);
  }

  label {
    color: var(--ink-faint);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
