<!-- @component The paragraphs of one note of a preview, any of which can start a new one. -->
<script lang="ts">
  import Scissors from '@lucide/svelte/icons/scissors'
  import { Button } from '../ui'
  import { count } from '../wording'
  import type { Spot } from './split.svelte'

  let { spots, onsplit }: { spots: Spot[]; onsplit: (spot: Spot) => void } = $props()

  const page = 200
  let sought = $state('')
  let shown = $state(page)
  const found = $derived(spots.filter(({ text }) => text.toLowerCase().includes(sought.trim().toLowerCase())))
</script>

<div class="points stack">
  <input
    type="search"
    aria-label="Find a paragraph"
    placeholder="Find a paragraph by its first words"
    bind:value={sought}
  />
  <p class="hint" role="status">
    {found.length > 0
      ? 'Choose the paragraph that starts the next chapter.'
      : 'No paragraph begins like that.'}
  </p>
  <ul class="plain-list">
    {#each found.slice(0, shown) as spot (spot.at)}
      <li>
        <button type="button" class="row" onclick={() => onsplit(spot)}>
          <Scissors size={14} />
          <span class="visually-hidden">Split at</span>
          <span class="truncate" dir="auto">{spot.text}</span>
        </button>
      </li>
    {/each}
    {#if found.length > shown}
      <li>
        <Button size="sm" variant="ghost" onclick={() => (shown += page)}>
          Show more of {count(found.length, 'paragraph')}
        </Button>
      </li>
    {/if}
  </ul>
</div>

<style>
  .points {
    --gap: var(--space-2);
    margin: var(--space-1) 0 var(--space-2);
    padding: var(--space-3);
    border-radius: var(--radius);
    background: var(--panel);
  }

  ul {
    position: relative;
    max-height: 13rem;
    overflow-y: auto;
  }

  .row {
    width: 100%;
    min-height: var(--control-sm);
    padding: 0 var(--space-2);
    border-radius: var(--radius);
    outline-offset: -2px;
    color: var(--ink-faint);
  }

  .row:hover {
    background: var(--hover);
  }

  .truncate {
    color: var(--ink);
    font-family: var(--font-book);
  }
</style>
