<!-- @component One change, which unfolds to its diff, its fields and its impact. -->
<script lang="ts">
  import type { Preview } from '@inkwarden/protocol'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import { untrack, type Snippet } from 'svelte'
  import LinePreview from '../chat/LinePreview.svelte'

  let {
    preview,
    unfolded = false,
    children,
  }: { preview: Preview; unfolded?: boolean; children?: Snippet } = $props()
  let open = $state(untrack(() => unfolded))
</script>

{#if preview.diff?.length || preview.fields?.length || preview.impact?.length || children}
  <details bind:open>
    <summary><ChevronRight size={14} />{preview.summary}</summary>
    {#if open}<div class="stack"><LinePreview {preview} />{@render children?.()}</div>{/if}
  </details>
{:else}
  <p>{preview.summary}</p>
{/if}

<style>
  summary,
  p {
    display: flex;
    gap: var(--space-2);
    padding-block: var(--space-1);
    font-weight: 500;
    overflow-wrap: anywhere;
  }

  summary {
    cursor: pointer;
  }

  summary :global(svg) {
    height: 1lh;
  }

  [open] > summary :global(svg) {
    rotate: 90deg;
  }

  p,
  div {
    padding-left: calc(14px + var(--space-2));
  }

  div {
    --gap: var(--space-2);
    padding-bottom: var(--space-3);
  }
</style>
