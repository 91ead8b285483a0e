<script lang="ts">
  import type { ChapterFace } from './chapter-face.svelte'

  let { face }: { face: ChapterFace } = $props()
</script>

<div role="group" aria-label="Show the chapter as">
  {#each [true, false] as graph (graph)}
    <button aria-pressed={face.graph === graph} onclick={() => (face.graph = graph)}>
      {graph ? 'Graph' : 'Text'}
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex: none;
    padding: 2px;
    border-radius: calc(var(--radius) + 2px);
    border: 1px solid var(--line);
    font: 500 var(--text-sm) var(--font-ui);
    letter-spacing: 0;
  }

  button {
    height: 1.5rem;
    padding-inline: var(--space-3);
    border-radius: var(--radius);
    color: var(--ink-soft);
  }

  [aria-pressed='true'] {
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
