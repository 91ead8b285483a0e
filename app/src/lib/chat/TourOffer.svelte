<script lang="ts">
  import { getProject } from '../project/project.svelte'
  import { Button } from '../ui'
  import type { Conversation } from './conversation.svelte'
  import { takeStop, tourFits, tourStops } from './tour'

  let { conversation, onleave }: { conversation: Conversation; onleave: () => void } = $props()
  const project = getProject()
  const [first] = tourStops

  function start(): void {
    void takeStop(first, conversation, project)
    onleave()
  }
</script>

{#if tourFits(project)}
  <div class="stack">
    <p class="title">See it work first</p>
    <p>{first.invitation}</p>
    <div><Button size="sm" onclick={start}>{first.action}</Button></div>
  </div>
{/if}

<style>
  .stack {
    --gap: var(--space-2);
    padding: var(--space-3) var(--space-4) var(--space-4);
    border-radius: var(--radius-lg);
    background: var(--ai-soft);
    font-size: var(--text-sm);
  }

  .title {
    font: 500 var(--text-lg) / 1.4 var(--font-book);
  }
</style>
