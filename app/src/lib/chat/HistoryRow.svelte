<!-- @component A chat or a desk session in its list. -->
<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2'
  import type { Snippet } from 'svelte'
  import { IconButton } from '../ui'

  interface Props {
    title: string
    current?: boolean
    onopen: () => void
    /** The button that takes it away, if it can be. */
    removal?: { verb: string; onclick: () => void }
    /** The facts under its title. What is `strong` there needs attention. */
    children: Snippet
  }

  let { title, current, onopen, removal, children }: Props = $props()
</script>

<li class={['row', { current }]}>
  <button type="button" aria-current={current} onclick={onopen}>
    <span class="truncate">{title}</span>
    <span class="row facts">{@render children()}</span>
  </button>
  {#if removal}<IconButton icon={Trash} label="{removal.verb} “{title}”" onclick={removal.onclick} />{/if}
</li>

<style>
  li {
    padding-right: var(--space-1);
    border-radius: var(--radius);
  }

  li:hover {
    background: var(--hover);
  }

  li.current {
    background: var(--accent-soft);
  }

  button {
    display: grid;
    flex: 1;
    min-width: 0;
    padding: var(--space-2);
    text-align: left;
  }

  .facts {
    min-width: 0;
    color: var(--ink-faint);
    font-size: var(--text-xs);
  }

  .facts :global(strong) {
    color: var(--ai);
    font-weight: 500;
  }
</style>
