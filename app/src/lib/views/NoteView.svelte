<!-- @component What is drawn for a note of some kinds: a canvas, a timeline or a character's sheet. -->
<script lang="ts">
  import { getProject } from '../project/project.svelte'
  import Lazy from './Lazy.svelte'
  import { followHorizon } from './lens.svelte'
  import Unrevealed from './Unrevealed.svelte'
  import ViewBar from './ViewBar.svelte'
  import { fillsPage } from './views'

  let { noteId }: { noteId: string } = $props()
  const project = getProject()
  const lens = followHorizon(project)
  const kind = $derived(project.story.findNote(noteId)?.kind)
  const given = $derived({ noteId })
</script>

{#if kind === 'character'}
  <Lazy load={() => import('../continuity/CharacterSheet.svelte')} props={given} />
{:else if kind && fillsPage(kind)}
  <div class="filling">
    {#if !lens.story.has(noteId)}
      <ViewBar />
      <Unrevealed />
    {:else if kind === 'canvas'}
      <Lazy load={() => import('./canvas/CanvasView.svelte')} props={given} />
    {:else}
      <Lazy load={() => import('./timeline/TimelineView.svelte')} props={given} />
    {/if}
  </div>
{/if}
