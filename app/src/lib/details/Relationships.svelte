<script lang="ts">
  import type { Note } from '@inkwarden/protocol'
  import { getProject } from '../project/project.svelte'
  import RecordList from '../views/fields/RecordList.svelte'
  import { byName } from '../views/names'
  import { capital } from '../wording'

  let { note }: { note: Note } = $props()
  const project = getProject()

  /** Each with what the other note is to this one. */
  const ties = $derived(
    project.story
      .referringTo(note.id, 'relationship')
      .map((record) => {
        const leads = record.from === note.id
        const other = project.story.note(leads ? record.to : record.from)
        const label = (leads && record.reverse) || record.label
        return { ...record, other, label, editLabel: `Edit the relationship with ${other.title}` }
      })
      .sort((a, b) => byName(a.other.title, b.other.title)),
  )
</script>

<RecordList
  compact
  of="relationship"
  title="Relationships"
  addLabel="Add a relationship"
  invitation="Add one to tie this note to another."
  preset={{ from: note.id }}
  rows={ties}
>
  {#snippet row({ other, label, remark })}
    <div>
      <button onclick={() => project.open(other.id)}>{other.title}</button>
      <span class="hint">{capital(label)}</span>
      {#if remark}<p class="hint">{remark}</p>{/if}
    </div>
  {/snippet}
</RecordList>

<style>
  div {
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
