<script lang="ts">
  import { Portal } from 'bits-ui'
  import { onDestroy, onMount } from 'svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice, Notice } from '../ui'
  import Bar from './Bar.svelte'
  import { pages } from './page.svelte'
  import RecoveredCopy from './RecoveredCopy.svelte'
  import Sheet from './Sheet.svelte'
  import { OpenNote } from './sync/open-note.svelte'

  /** Mount it afresh for another note or another epoch. Its toolbar and status are drawn in `bar`. */
  let { noteId, bar }: { noteId: string; bar: HTMLElement } = $props()

  const project = getProject()
  // svelte-ignore state_referenced_locally
  const note = OpenNote.hold(project.holding(noteId))
  onDestroy(() => note.release())
  onMount(() => {
    for (const { note } of project.story.binder) OpenNote.resume(project.holding(note.id))
  })

  const replica = $derived(note.replica)
  const page = $derived(pages.get(noteId))
  // The socket hears of a lock or a new role first. Offline, the project's last word stands.
  const allowed = $derived(
    replica.connection === 'synced'
      ? replica.readOnly === null
      : !replica.readOnly && project.may('text.type', noteId),
  )

  $effect(() => {
    if (replica.ended) void project.refresh()
  })

  /** Mod+F means the note in front wherever the focus is, unless that is in a dialog. */
  function findFromOutside(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, altKey, shiftKey, target, defaultPrevented } = event
    if (key !== 'f' || !(ctrlKey || metaKey) || altKey || shiftKey || defaultPrevented) return
    if (!page || project.openNoteId !== noteId || !bar.checkVisibility()) return
    if (target instanceof Element && target.closest('[role=dialog]')) return
    event.preventDefault()
    page.finder.show()
  }

  function warnOfLoss(event: BeforeUnloadEvent): void {
    const exposed = !replica.cached || (replica.caching && replica.connection === 'offline')
    if (replica.unsaved && exposed) event.preventDefault()
  }
</script>

<svelte:window onbeforeunload={warnOfLoss} onkeydown={findFromOutside} />

<Portal to={bar}><Bar {page} {replica} /></Portal>

<div class="notices stack">
  <ErrorNotice error={replica.ended}>
    {#snippet actions()}<Button size="sm" onclick={() => location.reload()}>Reload</Button>{/snippet}
  </ErrorNotice>
  <ErrorNotice error={replica.noRoom} />
  {#if !replica.loaded && replica.connection === 'offline' && !replica.ended}
    <Notice>This note will open as soon as the server can be reached.</Notice>
  {/if}
  {#each note.copies as copy (copy.id)}
    <RecoveredCopy {copy} present={replica.doc} ondiscard={() => note.discard(copy)} />
  {/each}
</div>

{#key replica}
  {#if replica.loaded}<Sheet
      {noteId}
      text={replica}
      editable={allowed && !replica.ended}
      current={replica.connection !== 'connecting'}
    />{/if}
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
