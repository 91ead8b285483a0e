<script lang="ts">
  import { tones } from '@inkwarden/protocol'
  import { roving } from '../editor/tools/roving'
  import { Button } from '../ui'
  import { capital } from '../wording'
  import type { InlineAction } from './inline-action.svelte'
  import { actionLabels } from './wishes'

  /** `selected`: the writer has selected words, so reworking them is likelier than going on. */
  let { inline, selected }: { inline: InlineAction; selected: boolean } = $props()

  const hasWords = $derived(inline.span !== null && inline.span.from < inline.span.to)
  const reworkings = $derived(hasWords ? (['rewrite', 'shorten', 'expand'] as const) : [])
  const actions = $derived(
    selected ? [...reworkings, 'continue' as const] : ['continue' as const, ...reworkings],
  )
</script>

<div class="wishes" role="toolbar" aria-label="Actions" {@attach roving}>
  <div class="line">
    {#each actions as action (action)}
      <Button size="sm" onclick={() => inline.start({ action })}>{actionLabels[action]}</Button>
    {/each}
  </div>
  {#if hasWords}
    <div class="line tones" role="group" aria-label={actionLabels.tone}>
      <span class="hint" aria-hidden="true">{actionLabels.tone}</span>
      {#each tones as tone (tone)}
        <Button size="sm" variant="ghost" onclick={() => inline.start({ action: 'tone', tone })}>
          {capital(tone)}
        </Button>
      {/each}
    </div>
  {/if}
</div>

<style>
  .wishes {
    display: grid;
    gap: var(--space-3);
  }

  .line {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2);
  }

  .tones {
    gap: 0;
    margin-inline: -0.625rem;
  }

  .hint {
    width: 100%;
    padding-inline: 0.625rem;
    font-size: var(--text-xs);
  }
</style>
