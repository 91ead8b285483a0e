<script lang="ts">
  import type { ErrorBody } from '@inkwarden/protocol/run'
  import type { Snippet } from 'svelte'
  import Notice from './Notice.svelte'

  let { error, actions }: { error: ErrorBody | undefined; actions?: Snippet } = $props()
</script>

{#if error}
  <Notice tone="danger" {actions}>
    <p class="cause">{error.message}</p>
    <p class="remedy">{error.remedy}</p>
  </Notice>
{/if}

<style>
  .cause {
    color: var(--danger);
    font-weight: 500;
  }

  .remedy {
    white-space: pre-line;
  }
</style>
