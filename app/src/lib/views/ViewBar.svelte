<!-- @component The top of a view: its tools and the horizon that it is seen from. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import HorizonPicker from '../horizon/HorizonPicker.svelte'
  import { getProject } from '../project/project.svelte'

  let {
    title,
    horizon = true,
    children,
  }: { title?: string; horizon?: boolean; children?: Snippet } = $props()
  const project = getProject()
</script>

<div class="bar row">
  {#if title}<h1 class="visually-hidden">{title}</h1>{/if}
  <div class="tools row">{@render children?.()}</div>
  {#if horizon}<HorizonPicker bind:value={project.horizon} />{/if}
</div>

<style>
  .bar {
    --control: var(--control-sm);
    flex: none;
    flex-wrap: wrap;
    gap: var(--space-2) var(--space-4);
    min-height: var(--bar);
    padding: var(--space-2) var(--space-4);
    border-bottom: 1px solid var(--line);
    font-size: var(--text-sm);
  }

  .tools {
    flex: 1 1 auto;
    flex-wrap: wrap;
  }

  .tools :global(:is(input:not([type='checkbox']), select)) {
    width: 10rem;
    padding-block: 0;
  }
</style>
