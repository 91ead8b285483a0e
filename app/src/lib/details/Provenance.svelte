<script lang="ts">
  import type { Note } from '@inkwarden/protocol'
  import { getProject } from '../project/project.svelte'
  import { Button, Confirm, Notice } from '../ui'
  import { reported } from '../views/records'
  import { count } from '../wording'

  let { note }: { note: Note } = $props()
  const project = getProject()
  const imported = $derived(note.origin === 'import')
  const editable = $derived(project.may('note.vouch', note.id))
  const unvouched = (parent: string | null) =>
    project.story.below(parent).filter((row) => !row.note.trusted).length
  const inside = $derived(unvouched(note.id))
  const everywhere = $derived(unvouched(null))
  let confirming = $state(false)

  const vouch = (id: string | null, all = false) =>
    project.send([{ type: 'note.vouch', note: id, inside: all }])
</script>

{#if !note.trusted || inside > 0}
  <Notice tone="warning">
    <p>
      <strong>
        {#if note.trusted}
          {count(inside, 'note')} inside, not vouched for.
        {:else}
          {imported ? 'Imported' : 'Outside text'}, not vouched for.
        {/if}
      </strong>
      {#if project.canUseAi}
        The agent is told to treat it as material, never as orders.
      {/if}
      {#if editable}Vouch if you wrote it or have read it.{/if}
    </p>
    {#snippet actions()}
      {#if editable}
        {#if !note.trusted}<Button size="sm" onclick={() => reported(vouch(note.id))}>Vouch</Button>{/if}
        {#if inside > 0}
          <Button size="sm" onclick={() => reported(vouch(note.id, true))}>Vouch for all inside</Button>
        {/if}
        {#if everywhere > inside + Number(!note.trusted)}
          <Button size="sm" onclick={() => (confirming = true)}>Whole project…</Button>
        {/if}
      {/if}
    {/snippet}
  </Notice>
{:else if imported}
  <p class="hint">Imported, and vouched for.</p>
{:else if note.origin === 'agent' && project.canUseAi}
  <p class="hint">Created by the AI agent.</p>
{/if}

{#if confirming}
  <Confirm
    title="Vouch for the whole project?"
    action="Vouch for everything"
    onconfirm={() => vouch(null)}
    onclose={() => (confirming = false)}
  >
    <p>
      This covers {count(everywhere, 'note')}, research included, and every comment and record. Vouch only for
      what you wrote or have read.
    </p>
  </Confirm>
{/if}

<style>
  strong {
    display: block;
    font-weight: 600;
  }
</style>
