<!-- @component One phase of a thread, with what the ledger says it did. -->
<script lang="ts">
  import type { JobStep, JobSummary } from '@inkwarden/protocol'
  import { api } from '../api'
  import Answer from '../chat/Answer.svelte'
  import { Fetched } from '../jobs/fetched.svelte'
  import LiveRun from '../jobs/LiveRun.svelte'
  import StepMark from '../jobs/StepMark.svelte'
  import { getProject } from '../project/project.svelte'
  import { linesOf } from './ledger'

  let { session, step }: { session: JobSummary; step: JobStep } = $props()
  const project = getProject()

  const open = $derived(session.branch?.state === 'open' ? session.branch : undefined)
  const ended = $derived(step.state === 'done' || step.state === 'stopped')
  const rewound = $derived(step.kind === 'work' && ended && open !== undefined && !step.checkpoint)
  const live = $derived(step.state === 'running' ? step.run : undefined)
  const job = $derived(session.id)
  const id = $derived(step.id)
  /** Changes whenever its ledger may have. Other editors, who cannot read its run, follow it by the revision. */
  const stand = $derived.by(() => {
    if (step.kind !== 'work' || live || (step.state === 'pending' && step.noteIds.length === 0))
      return undefined
    return `${step.state} ${step.checkpoint} ${step.state === 'running' && project.revision}`
  })
  const cards = new Fetched(() =>
    stand === undefined
      ? undefined
      : api('GET /api/jobs/:job/cards', { params: { job }, query: { step: id } }),
  )
  const lines = $derived([
    ...new Map(linesOf(cards.value?.[id]).map((line) => [line.summary, line])).values(),
  ])
</script>

<div class={['phase', { faint: rewound || step.state === 'pending' }]} role="group" aria-label={step.title}>
  <StepMark state={rewound ? 'undone' : step.state} />
  <div class="stack">
    <p class="title">
      {step.title}{#if rewound}<span class="hint">&nbsp;· rewound</span>{/if}
    </p>
    {#if !ended && step.kind === 'work' && step.instruction !== step.title}<p class="hint">
        {step.instruction}
      </p>{/if}
    {#if live}
      {#key live.id}<LiveRun run={live} />{/key}
    {:else if !rewound}
      {#if lines.length > 0}
        <ul class="plain-list" aria-label="Changes">
          {#each lines as { summary, noteId, command } (summary)}
            <li>
              {#if noteId && command !== 'note.trash' && (open || project.story.findNote(noteId))}
                <button
                  type="button"
                  title={open && 'Open it on the branch'}
                  onclick={() => project.goTo(open?.id ?? project.branchId, { noteId, sessionId: job })}
                >
                  {summary}
                </button>
              {:else}
                {summary}
              {/if}
            </li>
          {/each}
        </ul>
      {:else if ended && cards.value}
        <p class="hint">It changed nothing.</p>
      {/if}
      {#if step.answer}<Answer text={step.answer} />{/if}
    {/if}
  </div>
</div>

<style>
  .phase {
    display: flex;
    gap: var(--space-2);
    overflow-wrap: anywhere;
  }

  :global(.phase) + .phase {
    margin-top: calc(-1 * var(--space-3));
  }

  .stack {
    --gap: var(--space-1);
    flex: 1;
    min-width: 0;
  }

  .title {
    font-weight: 600;
  }

  .faint .title,
  .title span {
    color: var(--ink-faint);
    font-weight: 400;
  }

  ul {
    color: var(--ink-soft);
    font-size: var(--text-sm);
  }

  li,
  button {
    min-height: 1.5rem;
    align-content: center;
  }

  button {
    text-align: left;
    text-decoration: underline;
    text-decoration-color: var(--line-strong);
    text-underline-offset: 0.2em;
  }

  button:hover {
    color: var(--ink);
  }
</style>
