<script lang="ts">
  import { resolve } from '$app/paths'
  import type { ErrorBody } from '@inkwarden/protocol/run'
  import { Button } from '../ui'
  import Threshold from './Threshold.svelte'

  let { title, error }: { title: string; error: ErrorBody } = $props()
</script>

<Threshold {title} lead="{error.message} {error.remedy}">
  {#if error.code === 'not_found'}
    <a href={resolve('/')}>Go to your projects</a>
  {:else}
    <Button variant="primary" onclick={() => location.reload()}>Try again</Button>
  {/if}
</Threshold>
