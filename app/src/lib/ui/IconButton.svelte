<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements'
  import type { Icon } from './icon'

  interface Props extends HTMLButtonAttributes {
    icon: Icon
    /** Its accessible name and its tooltip. */
    label: string
  }

  let { icon: Glyph, label, ...rest }: Props = $props()
</script>

<button type="button" aria-label={label} title={label} {...rest}><Glyph size={16} /></button>

<style>
  button {
    display: inline-grid;
    flex: none;
    place-items: center;
    width: var(--control-sm);
    height: var(--control-sm);
    border-radius: var(--radius);
    color: var(--ink-faint);
  }

  button:enabled:hover,
  button[data-state='open'] {
    background: var(--hover);
    color: var(--ink);
  }

  button[aria-pressed='true'] {
    background: var(--accent-soft);
    color: var(--accent);
  }

  button:disabled {
    cursor: default;
    opacity: 0.5;
  }
</style>
