<script lang="ts">
  import FileDiff from '@lucide/svelte/icons/file-diff'
  import { getProject } from '../project/project.svelte'
  import { Diff, EmptyState } from '../ui'
  import { pages } from './page.svelte'
  import { previewOf } from './prose/suggestions'
  import Verdicts from './Verdicts.svelte'

  const pageSize = 200

  const project = getProject()
  const page = $derived(pages.get(project.openNoteId ?? ''))
  const suggestions = $derived(page?.review.suggestions ?? [])
  let panel: HTMLElement

  /** Keeps a keyboard user's place: the next suggestion takes the focus, or else the panel. */
  function focusAfter(index: number): void {
    const passages = panel.querySelectorAll<HTMLElement>('.passage')
    ;(passages[index + 1] ?? passages[index - 1] ?? panel).focus({ preventScroll: true })
  }
</script>

<div bind:this={panel} class="panel" tabindex="-1">
  {#if page && suggestions.length > 0}
    <div class="row head">
      <p class="hint" role="status">
        {suggestions.length.toLocaleString()}
        {suggestions.length === 1 ? 'suggestion' : 'suggestions'}
      </p>
      <Verdicts {page} {suggestions} all onpress={() => panel.focus()} />
    </div>
    <ul class="plain-list stack" aria-label="Suggestions">
      {#each suggestions.slice(0, pageSize) as suggestion, index (suggestion.id)}
        <li class={{ current: suggestion.id === page.review.current?.id }}>
          <button class="passage" title="Show in the text" onclick={() => page.review.reveal(suggestion)}>
            <Diff parts={previewOf(suggestion, page.doc)} />
          </button>
          <div class="row foot">
            <span class="by truncate">{suggestion.by}</span>
            <Verdicts {page} suggestions={[suggestion]} onpress={() => focusAfter(index)} />
          </div>
        </li>
      {/each}
    </ul>
    {#if suggestions.length > pageSize}
      <p class="hint more">These are the first {pageSize}. The rest appear as you settle them.</p>
    {/if}
  {:else if page}
    <EmptyState icon={FileDiff} title="No suggestions">
      {project.canUseAi
        ? 'Ask for a change in Suggest mode, then accept or reject each one here or in the text.'
        : 'Changes proposed for this note wait here until someone accepts or rejects them.'}
    </EmptyState>
  {/if}
</div>

<style>
  .panel {
    outline: none;
  }

  .head {
    position: sticky;
    top: 0;
    z-index: 1;
    flex-wrap: wrap;
    padding: var(--space-3);
    background: var(--panel);
  }

  ul {
    --gap: var(--space-2);
    padding: 0 var(--space-3) var(--space-3);
  }

  li {
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
  }

  .current {
    border-color: var(--ai);
  }

  .passage {
    display: block;
    width: 100%;
    padding: var(--space-3) var(--space-3) var(--space-1);
    border-radius: var(--radius);
    color: var(--ink-soft);
    text-align: start;
  }

  .passage :global(p) {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 8;
    line-clamp: 8;
  }

  .foot {
    min-height: var(--control);
    padding: 0 var(--space-1) var(--space-1) var(--space-3);
  }

  .by {
    color: var(--ai);
    font-size: var(--text-xs);
    font-weight: 500;
  }

  .more {
    padding: 0 var(--space-3) var(--space-3);
  }
</style>
