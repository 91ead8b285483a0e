<script lang="ts">
  import type { Snippet } from 'svelte'
  import type { Icon } from './icon'

  interface Props {
    icon?: Icon
    title: string
    /** What to do next. */
    children?: Snippet
    actions?: Snippet
  }

  let { icon: Glyph, title, children, actions }: Props = $props()
</script>

<div class="empty">
  {#if Glyph}<Glyph size={24} />{/if}
  <p class="title">{title}</p>
  {#if children}<div>{@render children()}</div>{/if}
  {#if actions}<div class="row">{@render actions()}</div>{/if}
</div>

<style>
  .empty {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: var(--space-2);
    max-width: 24rem;
    margin-inline: auto;
    padding: var(--space-7) var(--space-5);
    color: var(--ink-faint);
    font: var(--text-sm) / 1.5 var(--font-ui);
    text-align: center;
    text-wrap: pretty;
  }

  .title {
    color: var(--ink);
    font: 500 var(--text-lg) / 1.4 var(--font-book);
  }

  .row {
    flex-wrap: wrap;
    justify-content: center;
    margin-top: var(--space-2);
  }
</style>
