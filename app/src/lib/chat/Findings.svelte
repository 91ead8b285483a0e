<!-- @component The continuity slips that a change brings about. -->
<script lang="ts">
  import type { Finding } from '@inkwarden/protocol'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import { capital, count } from '../wording'

  let { findings }: { findings: Finding[] } = $props()
  const more = $derived(findings.at(-1)?.more)
</script>

{#if findings.length > 0}
  <div class="findings" role="group" aria-label="Continuity">
    {#each findings as { level, message }, index (index)}
      <p class={level}>
        <TriangleAlert size={14} /><span><strong>{capital(level)}:</strong> {message}</span>
      </p>
    {/each}
    {#if more}<p class="hint">The Continuity view has {count(more, 'other')}.</p>{/if}
  </div>
{/if}

<style>
  p {
    display: flex;
    gap: var(--space-1);
    padding-block: var(--space-1);
    color: var(--ink-soft);
    overflow-wrap: anywhere;
  }

  p :global(svg) {
    flex: none;
    height: 1lh;
  }

  p :global(svg),
  strong {
    color: var(--tone, var(--ink-faint));
    font-weight: 500;
  }

  .contradiction {
    --tone: var(--danger);
  }

  .warning {
    --tone: var(--warning);
  }
</style>
