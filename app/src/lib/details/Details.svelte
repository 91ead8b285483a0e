<script lang="ts">
  import { limits, noteKinds, noteStatuses } from '@inkwarden/protocol'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'
  import { Field, Select, Switch } from '../ui'
  import Labels from './Labels.svelte'
  import NoteText from './NoteText.svelte'
  import Properties from './Properties.svelte'
  import Provenance from './Provenance.svelte'

  let { noteId }: { noteId: string } = $props()
  const project = getProject()
  const actions = getNoteActions()
  const note = $derived(project.notes.get(noteId))
  const editable = $derived(project.may('note.update', noteId))
</script>

{#if note}
  <div class="details stack">
    <Provenance {note} />
    <div class="pair">
      <Field label="Kind">
        {#snippet children(control)}
          <Select
            {...control}
            options={noteKinds}
            value={note.kind}
            disabled={!editable}
            onchoose={(kind) => actions.update(noteId, () => ({ kind }))}
          />
        {/snippet}
      </Field>
      <Field label="Status">
        {#snippet children(control)}
          <Select
            {...control}
            options={noteStatuses}
            value={note.status}
            disabled={!editable}
            onchoose={(status) => actions.update(noteId, () => ({ status }))}
          />
        {/snippet}
      </Field>
    </div>
    <Field label="Synopsis">
      {#snippet children(control)}
        <NoteText
          {...control}
          {noteId}
          rows={3}
          maxlength={limits.synopsis}
          placeholder={editable ? 'A line or two about this note' : 'None'}
          read={({ synopsis }) => synopsis}
          write={(synopsis) => ({ synopsis })}
        />
      {/snippet}
    </Field>
    <Labels {note} field="tags" placeholder="Add a tag" />
    <Labels {note} field="aliases" placeholder="Add another name" />
    <Properties {note} />
    {#if project.may('note.lock', noteId)}
      <div class="lock">
        <Switch
          label="Locked"
          hint="Freezes its text, details and place."
          checked={note.locked}
          onchange={(locked) => actions.lock(noteId, locked)}
        />
      </div>
    {/if}
  </div>
{/if}

<style>
  .details {
    padding: var(--space-4);
  }

  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: var(--space-3);
  }

  .lock {
    padding-top: var(--space-4);
    border-top: 1px solid var(--line);
  }
</style>
