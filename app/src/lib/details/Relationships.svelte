<script lang="ts">
  import type { Note } from '@inkwarden/protocol'
  import Pencil from '@lucide/svelte/icons/pencil'
  import Plus from '@lucide/svelte/icons/plus'
  import { getProject } from '../project/project.svelte'
  import { IconButton } from '../ui'
  import RecordDialog from '../views/fields/RecordDialog.svelte'
  import { byName } from '../views/names'
  import { capital } from '../wording'

  let { note }: { note: Note } = $props()
  const project = getProject()
  const id = $props.id()
  const editable = $derived(project.may('record.update'))
  let editing: { record?: { id: string }; preset?: { from: string } } | undefined = $state.raw()

  /** Each with what the other note is to this one. */
  const ties = $derived(
    project.story
      .referringTo(note.id, 'relationship')
      .map((record) => {
        const leads = record.from === note.id
        const other = project.story.note(leads ? record.to : record.from)
        return { record, other, label: (leads && record.reverse) || record.label }
      })
      .sort((a, b) => byName(a.other.title, b.other.title)),
  )
</script>

<section aria-labelledby={id}>
  <div class="row">
    <h2 {id}>Relationships</h2>
    {#if editable}
      <IconButton
        icon={Plus}
        label="Add a relationship"
        onclick={() => (editing = { preset: { from: note.id } })}
      />
    {/if}
  </div>
  {#if ties.length > 0}
    <ul class="plain-list">
      {#each ties as { record, other, label } (record.id)}
        <li class="row">
          <div>
            <button onclick={() => project.open(other.id)}>{other.title}</button>
            <span class="hint">{capital(label)}</span>
            {#if record.remark}<p class="hint">{record.remark}</p>{/if}
          </div>
          {#if editable}
            <IconButton
              icon={Pencil}
              label="Edit the relationship with {other.title}"
              onclick={() => (editing = { record })}
            />
          {/if}
        </li>
      {/each}
    </ul>
  {:else}
    <p class="hint">{editable ? 'None yet. Add one to tie this note to another.' : 'None'}</p>
  {/if}
</section>

{#if editing}<RecordDialog of="relationship" {...editing} onclose={() => (editing = undefined)} />{/if}

<style>
  .row {
    align-items: start;
    justify-content: space-between;
  }

  h2 {
    color: var(--ink-soft);
    font-size: var(--text-sm);
    font-weight: 500;
    line-height: var(--control-sm);
  }

  li div {
    padding-block: 2px;
    overflow-wrap: anywhere;
  }

  button {
    min-height: 1.5rem;
    margin-right: var(--space-1);
    color: var(--accent);
    text-align: left;
  }
</style>
