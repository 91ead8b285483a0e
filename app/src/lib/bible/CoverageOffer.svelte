<!-- @component Offers the story bible beside the continuity checks' coverage. -->
<script lang="ts">
  import Sparkles from '@lucide/svelte/icons/sparkles'
  import { getProject } from '../project/project.svelte'
  import { Button } from '../ui'

  const project = getProject()
</script>

{#if project.canUseAi}
  <div class="stack">
    <p class="hint">The model can fill these in from the manuscript, for you to review.</p>
    <Button size="sm" icon={Sparkles} onclick={() => (project.dialog = { name: 'bible' })}>
      Build the story bible
    </Button>
  </div>
{/if}

<style>
  .stack {
    --gap: var(--space-2);
    align-items: flex-start;
    justify-items: start;
    margin-top: var(--space-3);
  }
</style>
