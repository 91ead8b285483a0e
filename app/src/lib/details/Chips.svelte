<!-- @component A list of short names, each removable, followed by the input that adds one. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import type { Snippet } from 'svelte'

  interface Props {
    chips: { id: string; label: string }[]
    editable: boolean
    onremove: (id: string) => void
    children: Snippet
  }

  let { chips, editable, onremove, children }: Props = $props()
  let box: HTMLElement

  function remove(id: string): void {
    box.querySelector('input')?.focus()
    onremove(id)
  }
</script>

<div bind:this={box} class={['labels', { editable }]}>
  {#each chips as { id, label } (id)}
    <span class="chip">
      <span class="truncate">{label}</span>
      {#if editable}
        <button aria-label="Remove {label}" onclick={() => remove(id)}><X size={12} /></button>
      {/if}
    </span>
  {/each}
  {@render children()}
</div>

<style>
  .labels {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-1);
    min-height: var(--control);
    padding: var(--space-1);
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .editable {
    border-color: var(--line-strong);
    background: var(--raised);
  }

  .labels:has(:global(input:focus-visible)) {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }

  .chip {
    display: flex;
    align-items: center;
    max-width: 100%;
    height: 1.5rem;
    padding-inline: var(--space-2);
    border-radius: 4px;
    background: var(--hover);
    font-size: var(--text-sm);
  }

  button {
    display: grid;
    flex: none;
    place-items: center;
    width: 1.5rem;
    height: 1.5rem;
    margin-right: calc(-1 * var(--space-2));
    color: var(--ink-faint);
  }

  div.labels :global(input) {
    flex: 1 1 6rem;
    width: 0;
    min-height: 1.5rem;
    padding: 0 0.375rem;
    border: 0;
    outline: none;
    background: none;
  }
</style>
