<script lang="ts">
  import type { Page } from './page.svelte'
  import PageStatus from './PageStatus.svelte'
  import { count } from '../wording'
  import type { Replica } from './sync/replica.svelte'
  import FindBar from './tools/FindBar.svelte'
  import Toolbar from './tools/Toolbar.svelte'
  import WordCount from './tools/WordCount.svelte'

  /** There is no `page` until the note's text has loaded. */
  let { page, replica }: { page: Page | undefined; replica: Replica } = $props()
  const suggestions = $derived(page?.review.suggestions.length ?? 0)
</script>

<div class="bar">
  <div class="line row">
    {#if page}<Toolbar {page} />{/if}
    <div class="page-status row">
      {#if suggestions > 0}
        <button
          class="suggestions"
          title="Go to the next suggestion (F8)"
          onclick={() => page?.review.step(1)}
        >
          {count(suggestions, 'suggestion')}
        </button>
      {/if}
      <PageStatus {replica} />
      {#if page}<WordCount {page} />{/if}
    </div>
  </div>
  {#if page?.finder.open}<FindBar {page} />{/if}
</div>

<style>
  .bar {
    container-type: inline-size;
  }

  .line {
    flex-wrap: wrap;
    row-gap: 0;
    min-height: calc(var(--control-sm) + 2 * var(--space-1));
    padding: var(--space-1) var(--space-3);
  }

  .page-status {
    flex: 1 1 auto;
    justify-content: end;
    color: var(--ink-faint);
    font-size: var(--text-xs);
    white-space: nowrap;
  }

  .suggestions {
    height: var(--control-sm);
    padding-inline: 0.375rem;
    border-radius: var(--radius);
    color: var(--success);
  }

  .suggestions:hover {
    background: var(--hover);
  }

  @container (width < 40rem) {
    .line :global([data-spare]) {
      display: none;
    }
  }
</style>
