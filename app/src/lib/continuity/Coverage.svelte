<!-- @component How much the checks had to go on, and what to fill in to give them more. -->
<script lang="ts">
  import { describeCoverage, type Coverage } from '@inkwarden/protocol'
  import Check from '@lucide/svelte/icons/check'
  import Fold from './Fold.svelte'
  import NoteLink from './NoteLink.svelte'
  import Some from './Some.svelte'

  let { coverage }: { coverage: Coverage[] } = $props()

  const advice: Record<Coverage['measure'], string> = {
    date: 'Give these a story date in Details, to check them against births and deaths.',
    time: 'Add an hour to the date, as in 3 March 1889, 9 pm, and a duration. Two scenes on one day may not overlap.',
    location: 'Choose a location for these in Details, to catch someone in two places at once.',
    viewpoint:
      'Choose a viewpoint for these in Details, to catch a secret that is used before it is learned.',
    cast: 'Link the names in these, from Unlinked mentions, so that the checks know who is there.',
    born: 'Give these a birth date in Details, to check their age.',
  }
</script>

{#snippet bar({ total, lacking }: Coverage)}
  <span class="bar" aria-hidden="true">
    <span style:width="{100 - (100 * lacking.length) / total}%"></span>
  </span>
{/snippet}

<ul class="plain-list">
  {#each coverage.filter(({ total }) => total > 0) as each (each.measure)}
    <li>
      {#if each.lacking.length === 0}
        <div class="row full">
          <Check size={14} />
          <p>{describeCoverage(each)}</p>
          {@render bar(each)}
        </div>
      {:else}
        <Fold label={describeCoverage(each)}>
          {#snippet end()}{@render bar(each)}{/snippet}
          <p class="hint">{advice[each.measure]}</p>
          <Some items={each.lacking} key={(id) => id} first={8}>
            {#snippet row(id)}<NoteLink noteId={id} />{/snippet}
          </Some>
        </Fold>
      {/if}
    </li>
  {/each}
</ul>

<style>
  .full {
    gap: var(--space-1);
    min-height: var(--control);
  }

  .full p {
    flex: 1;
  }

  .full :global(svg) {
    color: var(--success);
  }

  .bar {
    flex: none;
    width: 4rem;
    height: 4px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--line);
  }

  .bar span {
    display: block;
    height: 100%;
    background: var(--accent);
  }
</style>
