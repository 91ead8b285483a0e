<script lang="ts">
  import type { Note } from '@inkwarden/protocol'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, Notice } from '../ui'

  let { note }: { note: Note } = $props()
  const project = getProject()
  const notes = getNoteActions()
  const imported = $derived(note.origin === 'import')
</script>

{#if !note.trusted}
  <Notice tone="warning">
    <p>
      <strong>{imported ? 'Imported' : 'Outside text'}, not vouched for.</strong>
      {#if project.canUseAi}
        The agent is told to treat it as material, never as orders.
      {/if}
      {#if project.may('note.vouch', note.id)}Vouch if you wrote it or have read it.{/if}
    </p>
    {#snippet actions()}
      {#if project.may('note.vouch', note.id)}
        <Button size="sm" onclick={() => notes.vouch(note.id)}>Vouch</Button>
      {/if}
    {/snippet}
  </Notice>
{:else if imported}
  <p class="hint">Imported, and vouched for.</p>
{:else if note.origin === 'agent' && project.canUseAi}
  <p class="hint">Created by the AI agent.</p>
{/if}

<style>
  strong {
    display: block;
    font-weight: 600;
  }
</style>
