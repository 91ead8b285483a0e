<script lang="ts">
  import { mainBranch } from '@inkwarden/protocol'
  import { onDestroy, onMount } from 'svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice, Notice } from '../ui'
  import PageStatus from './PageStatus.svelte'
  import RecoveredCopy from './RecoveredCopy.svelte'
  import Sheet from './Sheet.svelte'
  import { OpenNote } from './sync/open-note.svelte'

  /** Mount it afresh for another note or another epoch. */
  let { noteId }: { noteId: string } = $props()

  const project = getProject()
  const holding = (noteId: string) => ({
    personId: project.person.id,
    projectId: project.id,
    branchId: mainBranch,
    epoch: project.epoch,
    noteId,
  })
  // svelte-ignore state_referenced_locally
  const note = OpenNote.hold(holding(noteId))
  onDestroy(() => note.release())
  onMount(() => {
    for (const { id } of project.outline.descendants(null)) OpenNote.resume(holding(id))
  })

  const replica = $derived(note.replica)
  // The socket hears of a lock or a new role first. Offline, the project's last word stands.
  const allowed = $derived(
    replica.connection === 'synced'
      ? replica.readOnly === null
      : !replica.readOnly && project.may('text.type', noteId),
  )

  $effect(() => {
    if (replica.ended) void project.refresh()
  })

  function warnOfLoss(event: BeforeUnloadEvent): void {
    if (replica.unsaved && !replica.cached) event.preventDefault()
  }
</script>

<svelte:window onbeforeunload={warnOfLoss} />

<PageStatus {replica} />

<div class="notices stack">
  <ErrorNotice error={replica.ended}>
    {#snippet actions()}<Button size="sm" onclick={() => location.reload()}>Reload</Button>{/snippet}
  </ErrorNotice>
  {#if !replica.loaded && replica.connection === 'offline' && !replica.ended}
    <Notice>This note will open as soon as the server can be reached.</Notice>
  {/if}
  {#each note.copies as copy (copy.id)}
    <RecoveredCopy {copy} present={replica.doc} ondiscard={() => note.discard(copy)} />
  {/each}
</div>

{#key replica}
  {#if replica.loaded}<Sheet {noteId} text={replica} editable={allowed && !replica.ended} />{/if}
{/key}

<style>
  /* In view wherever in a long chapter the writer is. */
  .notices:has(:global(*)) {
    --gap: var(--space-2);
    position: sticky;
    top: var(--space-2);
    z-index: 2;
    margin-bottom: var(--space-5);
  }
</style>
