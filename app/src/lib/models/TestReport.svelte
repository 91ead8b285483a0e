<script lang="ts">
  import type { ModelTest } from '@inkwarden/protocol/run'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import CircleX from '@lucide/svelte/icons/circle-x'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'

  let { report }: { report: ModelTest } = $props()

  const icons = { passed: CircleCheck, warning: TriangleAlert, failed: CircleX }
</script>

<ul
  class="plain-list stack"
  aria-label="Test results"
  {@attach (list) => list.scrollIntoView({ block: 'nearest' })}
>
  {#each report.checks as { name, result, text, remedy } (name)}
    {const Glyph = $derived(icons[result])}
    <li>
      <span class={result} role="img" aria-label={result}><Glyph size={16} /></span>
      <p>
        {text}
        {#if remedy}<span class="hint">{remedy}</span>{/if}
      </p>
    </li>
  {/each}
</ul>

<style>
  ul {
    --gap: var(--space-2);
    padding: var(--space-3);
    scroll-margin: var(--space-4);
    border-radius: var(--radius);
    background: var(--panel);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  li {
    display: flex;
    gap: var(--space-2);
  }

  [role='img'] {
    display: flex;
    align-items: center;
    height: 1lh;
  }

  .passed {
    color: var(--success);
  }

  .warning {
    color: var(--warning);
  }

  .failed {
    color: var(--danger);
  }
</style>
