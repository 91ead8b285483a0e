<script lang="ts">
  import type { Note, StoryField } from '@inkwarden/protocol'
  import ImageField from '../assets/ImageField.svelte'
  import { Field } from '../ui'
  import Factions from './Factions.svelte'
  import { fieldLabel, noteControls } from './note-fields'
  import NoteField from './NoteField.svelte'
  import Properties from './Properties.svelte'

  let { note, fields }: { note: Note; fields: readonly StoryField[] } = $props()
</script>

{#if fields.length > 0}
  <div class="fields">
    {#each fields as field (field)}
      {#if field === 'factions'}
        <div><Factions {note} /></div>
      {:else if field === 'states'}
        <div><Properties {note} {field} /></div>
      {:else if field === 'image'}
        <div><ImageField noteId={note.id} /></div>
      {:else}
        <div class={{ half: noteControls[field].half }}>
          <Field label={fieldLabel(note.kind, field)} hint={noteControls[field].hint}>
            {#snippet children(control)}<NoteField {...control} {note} {field} />{/snippet}
          </Field>
        </div>
      {/if}
    {/each}
  </div>
{/if}

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: var(--space-4) var(--space-3);
  }

  .fields > :not(.half) {
    grid-column: 1 / -1;
  }
</style>
