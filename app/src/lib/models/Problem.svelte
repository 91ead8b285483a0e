<script lang="ts">
  import type { Diagnosis } from '@inkwarden/agent-client'
  import { Notice } from '$lib/ui'
  import Command from './Command.svelte'

  let { problem }: { problem: Diagnosis | undefined } = $props()
</script>

{#if problem}
  <div {@attach (element) => element.scrollIntoView({ block: 'nearest' })}>
    <Notice tone="danger">
      <p class="cause">{problem.message}</p>
      <p>{problem.remedy}</p>
      {#if problem.command}<Command text={problem.command} />{/if}
    </Notice>
  </div>
{/if}

<style>
  div {
    scroll-margin: var(--space-4);
  }

  .cause {
    color: var(--danger);
    font-weight: 500;
  }
</style>
