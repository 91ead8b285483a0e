<script lang="ts">
  import type { BranchReview, Checkpoint, JobSummary } from '@inkwarden/protocol'
  import Rewind from '@lucide/svelte/icons/history'
  import { api } from '../api'
  import { Fetched } from '../jobs/fetched.svelte'
  import { Button, ErrorNotice } from '../ui'
  import { moment } from '../wording'
  import Change from './Change.svelte'
  import { linesOf } from './ledger'

  interface Props {
    session: JobSummary
    review: BranchReview
    /** Absent while the branch cannot be rewound. */
    onrewind?: (checkpoint: Checkpoint) => void
  }

  let { session, review, onrewind }: Props = $props()
  const params = $derived({ job: session.id })
  const ledger = new Fetched(async () => {
    const [{ steps }, cards] = await Promise.all([
      api('GET /api/jobs/:job', { params }),
      api('GET /api/jobs/:job/cards', { params, query: {} }),
    ])
    return steps.map((step) => ({ ...step, lines: linesOf(cards[step.id]) }))
  })
  /** Each checkpoint with the phase that it ends, and then the phases that have changes and no checkpoint yet. */
  const phases = $derived([
    ...review.checkpoints.map((checkpoint) => {
      const step = ledger.value?.find((each) => each.checkpoint === checkpoint.id)
      return { id: checkpoint.id, title: checkpoint.name, lines: step?.lines, checkpoint }
    }),
    ...(ledger.value ?? []).flatMap(({ id, title, lines, checkpoint }) =>
      !checkpoint && lines.length > 0 ? { id, title, lines, checkpoint: undefined } : [],
    ),
  ])
</script>

<ErrorNotice error={ledger.error} />
{#each phases as { id, title, lines, checkpoint } (id)}
  <section aria-label={title}>
    <div class="row">
      <h3>{title} <span class="hint">{checkpoint ? moment(checkpoint.createdAt) : 'unfinished'}</span></h3>
      {#if checkpoint && onrewind}
        <Button size="sm" variant="ghost" icon={Rewind} onclick={() => onrewind(checkpoint)}>
          Rewind to here
        </Button>
      {/if}
    </div>
    {#each lines ?? [] as line, index (index)}<Change preview={line} />{/each}
    {#if lines?.length === 0}<p class="hint">It changed nothing.</p>{/if}
  </section>
{/each}
{#if review.handEdits.length > 0}
  <section aria-label="By hand">
    <div class="row"><h3>By hand</h3></div>
    {#each review.handEdits as summary (summary)}<Change preview={{ summary }} />{/each}
  </section>
{/if}

<style>
  .row {
    min-height: var(--control);
    margin-bottom: var(--space-1);
    border-bottom: 1px solid var(--line);
  }

  h3 {
    flex: 1;
    min-width: 0;
    font: 500 var(--text-lg) / 1.4 var(--font-book);
    overflow-wrap: anywhere;
  }

  h3 span {
    margin-left: var(--space-1);
    font: var(--text-xs) var(--font-ui);
    white-space: nowrap;
  }
</style>
