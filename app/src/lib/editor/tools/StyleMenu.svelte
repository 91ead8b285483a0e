<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import { Menu } from '../../ui'
  import type { Page } from '../page.svelte'
  import { shortcuts } from '../shortcut-list'
  import { actions, itemsFor, revealItems, styleIds } from './actions'

  let { page }: { page: Page } = $props()
  let open = $state(false)

  const style = $derived(styleIds.find((id) => actions[id].active?.(page)) ?? 'body')
  const { label } = $derived(shortcuts[style])
  const Icon = $derived(actions[style].icon)
  const styles = $derived(
    itemsFor(page, styleIds).map((item) => ({ ...item, checked: item.label === label })),
  )
</script>

<Menu bind:open groups={open ? [styles, revealItems(page)] : []}>
  {#snippet trigger(props)}
    <button {...props} aria-label="Paragraph: {label}" title="Paragraph style, and holding it back">
      <Icon size={16} /><ChevronDown size={12} />
    </button>
  {/snippet}
</Menu>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    height: var(--control-sm);
    padding-inline: 0.375rem var(--space-1);
    border-radius: var(--radius);
    color: var(--ink-faint);
  }

  button:hover,
  button[data-state='open'] {
    background: var(--hover);
    color: var(--ink);
  }
</style>
