<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements'
  import type { Icon } from './icon'
  import Spinner from './Spinner.svelte'

  interface Props extends HTMLButtonAttributes {
    variant?: 'primary' | 'secondary' | 'ghost' | 'danger'
    size?: 'md' | 'sm'
    icon?: Icon
    /** Shows a spinner and ignores presses. Unlike `disabled`, it keeps the keyboard focus. */
    busy?: boolean
  }

  let { variant = 'secondary', size = 'md', icon: Glyph, busy, onclick, children, ...rest }: Props = $props()
</script>

<button
  type="button"
  {...rest}
  class={[variant, size, rest.class]}
  aria-disabled={busy || undefined}
  onclick={(event) => (busy ? event.preventDefault() : onclick?.(event))}
>
  {#if busy}<Spinner />{:else if Glyph}<Glyph size={size === 'sm' ? 14 : 16} />{/if}
  {@render children?.()}
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 0.375rem;
    min-height: var(--control);
    padding: 0 0.875rem;
    border: 1px solid transparent;
    border-radius: var(--radius);
    font: 500 var(--text-md) / 1.2 var(--font-ui);
  }

  .sm {
    min-height: var(--control-sm);
    padding: 0 0.625rem;
    font-size: var(--text-sm);
  }

  .primary {
    background: var(--accent);
    color: var(--on-accent);
  }

  .secondary,
  .danger {
    border-color: var(--line-strong);
    background: var(--raised);
    color: var(--ink);
  }

  .ghost {
    color: var(--ink-soft);
  }

  .danger {
    color: var(--danger);
  }

  button:enabled:hover {
    background: var(--hover);
  }

  button.primary:enabled:hover {
    background: var(--accent-hover);
  }

  button:disabled {
    cursor: default;
    opacity: 0.5;
  }
</style>
