<!-- @component A line that opens to show more. What it holds is made only while it is open. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import type { Snippet } from 'svelte'

  interface Props {
    label: string
    /** Quieter words after the label. */
    aside?: string
    open?: boolean
    /** Goes at the end of the line. */
    end?: Snippet
    children: Snippet
  }

  let { label, aside, open = $bindable(false), end, children }: Props = $props()
</script>

<div>
  <div class="row">
    <button type="button" class="row" aria-expanded={open} onclick={() => (open = !open)}>
      <ChevronRight size={14} />
      <span>{label}</span>
      {#if aside}<span class="hint">{aside}</span>{/if}
    </button>
    {@render end?.()}
  </div>
  {#if open}<div class="inside">{@render children()}</div>{/if}
</div>

<style>
  button {
    flex: 1;
    gap: var(--space-1);
    min-width: 0;
    min-height: var(--control);
    border-radius: var(--radius);
    text-align: left;
    overflow-wrap: anywhere;
  }

  button :global(svg) {
    color: var(--ink-faint);
    transition: rotate 0.12s;
  }

  [aria-expanded='true'] :global(svg) {
    rotate: 90deg;
  }

  .hint {
    flex: none;
    margin-left: var(--space-1);
  }

  .inside {
    padding: 0 0 var(--space-3) calc(14px + var(--space-1));
  }
</style>
