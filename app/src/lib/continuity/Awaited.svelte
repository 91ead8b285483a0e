<!-- @component Shows a live answer, or that it is coming, or why it did not come. -->
<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte'
  import { Button, ErrorNotice, Spinner } from '../ui'
  import type { Live } from './live.svelte'

  interface Props {
    live: Live<Value>
    /** Such as `Checking the story`. */
    waiting: string
    children: Snippet<[Value]>
  }

  let { live, waiting, children }: Props = $props()
</script>

<div class="stack" {@attach live.watch}>
  <ErrorNotice error={live.error}>
    {#snippet actions()}<Button size="sm" onclick={() => live.refresh()}>Try again</Button>{/snippet}
  </ErrorNotice>
  {#if live.value !== undefined}
    {@render children(live.value)}
  {:else if !live.error}
    <p class="hint row" role="status"><Spinner />{waiting}…</p>
  {/if}
</div>
