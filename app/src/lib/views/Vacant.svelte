<!-- @component A view's empty state. Behind a horizon it says that instead, since the story may well have more. -->
<script lang="ts">
  import type { ComponentProps } from 'svelte'
  import { EmptyState } from '../ui'
  import { getLens } from './lens.svelte'
  import Unrevealed from './Unrevealed.svelte'

  let props: ComponentProps<typeof EmptyState> = $props()
  const lens = getLens()
</script>

{#if lens.partial}<Unrevealed />{:else}<EmptyState {...props} />{/if}
