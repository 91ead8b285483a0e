<!-- @component A list that shows its first items, and more when asked. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte'
  import { Button } from '../ui'
  import { figure } from '../wording'

  interface Props {
    items: readonly Item[]
    key: (item: Item) => string
    first: number
    row: Snippet<[Item]>
  }

  const step = 100
  let { items, key, first, row }: Props = $props()
  let extra = $state(0)
  const hidden = $derived(items.length - first - extra)
</script>

<ul class="plain-list">
  {#each items.slice(0, first + extra) as item (key(item))}
    <li>{@render row(item)}</li>
  {/each}
</ul>
{#if hidden > 0}
  <div>
    <Button variant="ghost" size="sm" onclick={() => (extra += step)}>
      Show {figure(Math.min(hidden, step))} more{hidden > step ? ` of ${figure(hidden)}` : ''}
    </Button>
  </div>
{/if}
