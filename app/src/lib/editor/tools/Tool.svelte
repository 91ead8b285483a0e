<script lang="ts">
  import { IconButton } from '../../ui'
  import type { Page } from '../page.svelte'
  import { shortcuts, type ActionId, type Shortcut } from '../shortcut-list'
  import { actions, isOffered } from './actions'
  import { showKeys } from '../../palette/keys'

  /** A `spare` one is left out where the toolbar is narrow. */
  let { page, id, spare = false }: { page: Page; id: ActionId; spare?: boolean } = $props()

  const { label, keys }: Shortcut = $derived(shortcuts[id])
  const { icon, active, run } = $derived(actions[id])
</script>

{#if icon && isOffered(page, id)}
  <IconButton
    {icon}
    {label}
    data-spare={spare || undefined}
    title={keys ? `${label} (${showKeys(keys)})` : label}
    aria-pressed={active?.(page)}
    onclick={() => run(page)}
  />
{/if}
