<script lang="ts">
  import type { Snippet } from 'svelte'

  interface Props {
    tone?: 'info' | 'success' | 'warning' | 'danger'
    children: Snippet
    actions?: Snippet
  }

  let { tone = 'info', children, actions }: Props = $props()
</script>

<div class="notice {tone}" role={tone === 'danger' ? 'alert' : 'status'}>
  <div class="words">{@render children()}</div>
  {#if actions}<div class="row">{@render actions()}</div>{/if}
</div>

<style>
  .notice {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-2) var(--space-3);
    padding: 0.625rem var(--space-3);
    border-radius: var(--radius);
    background: var(--accent-soft);
    color: var(--ink);
    font: var(--text-sm) / 1.5 var(--font-ui);
  }

  .words {
    flex: 1 1 14rem;
    min-width: 0;
    overflow-wrap: anywhere;
  }

  .row {
    flex-wrap: wrap;
  }

  .success {
    background: var(--success-soft);
  }

  .warning {
    background: var(--warning-soft);
  }

  .danger {
    background: var(--danger-soft);
  }
</style>
