<script lang="ts">
  import { fieldsOf, limits, noteKinds, noteStatuses } from '@inkwarden/protocol'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import Links from '../continuity/Links.svelte'
  import { getProject } from '../project/project.svelte'
  import { Field, Select, Switch } from '../ui'
  import Canon from './Canon.svelte'
  import Factions from './Factions.svelte'
  import Labels from './Labels.svelte'
  import NoteText from './NoteText.svelte'
  import Properties from './Properties.svelte'
  import Provenance from './Provenance.svelte'
  import Relationships from './Relationships.svelte'
  import Release from './Release.svelte'
  import TypedFields from './TypedFields.svelte'

  let { noteId }: { noteId: string } = $props()
  const project = getProject()
  const actions = getNoteActions()
  const note = $derived(project.story.findNote(noteId))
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
    <TypedFields {note} fields={fieldsOf(note.kind).filter((field) => field !== 'release')} />
    {#if note.kind === 'faction'}<Factions {note} />{/if}
    <Relationships {note} />
    <hr />
    <Canon {note} />
    <Release {note} />
    <hr />
    <Labels {note} field="tags" placeholder="Add a tag" />
    <Labels {note} field="aliases" placeholder="Add another name" />
    <Properties {note} field="properties" />
    <hr />
    <Links {noteId} />
    {#if project.may('note.lock', noteId)}
      <hr />
      <Switch
        label="Locked"
        hint="Freezes its text, details and place."
        checked={note.locked}
        onchange={(locked) => actions.lock(noteId, locked)}
      />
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

  hr {
    margin: 0;
    border: 0;
    border-top: 1px solid var(--line);
  }
</style>
