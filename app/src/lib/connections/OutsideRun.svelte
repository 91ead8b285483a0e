<script lang="ts">
  import type { Run } from '@inkwarden/protocol'
  import Changes from '../chat/Changes.svelte'
  import { capital, count, moment } from '../wording'
  import type { InboxState } from './inbox.svelte'

  let { inbox, run }: { inbox: InboxState; run: Run } = $props()

  const changed = $derived(run.cards.some(({ state }) => state === 'applied' || state === 'undone'))
  const unapplied = $derived(
    run.cards.flatMap(({ state, lines }) =>
      lines.flatMap(({ summary, declined }) => {
        if (declined) return `Not allowed: ${summary}`
        if (state === 'stale') return `Not applied: ${summary}`
        return state === 'expired' ? `Proposal expired: ${summary}` : []
      }),
    ),
  )
  const title = $derived(`${run.model} · ${capital(run.mode)} · ${moment(run.createdAt)}`)
</script>

<div class="stack run" role="group" aria-label={title}>
  <p class="hint">{title}{changed ? '' : ' · No changes'}</p>
  <Changes cards={run.cards} onreverse={(direction, card) => inbox.reverse(run.id, direction, card)} />
  {#if unapplied.length > 0}
    <details class="hint">
      <summary>{count(unapplied.length, 'change')} not made</summary>
      <ul>
        {#each unapplied as line, index (index)}<li>{line}</li>{/each}
      </ul>
    </details>
  {/if}
</div>

<style>
  .run {
    gap: var(--space-1);
    overflow-wrap: anywhere;
  }

  summary {
    cursor: pointer;
  }

  ul {
    margin-block: var(--space-1);
  }
</style>
