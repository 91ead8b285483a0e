<script lang="ts">
  import type { Job } from '@inkwarden/protocol'
  import Answer from '../chat/Answer.svelte'
  import NoteChips from '../chat/NoteChips.svelte'
  import LiveRun from './LiveRun.svelte'
  import StepMark from './StepMark.svelte'

  /** Without `all`, only the step under way shows, since it may need an answer. */
  let { job, all }: { job: Job; all: boolean } = $props()
  const steps = $derived(job.steps.filter(({ state }) => all || state === 'running'))
</script>

{#if steps.length > 0}
  <ol class="plain-list stack" aria-label="Steps">
    {#each steps as step (step.id)}
      <li>
        <StepMark state={job.undone && step.state === 'done' ? 'undone' : step.state} />
        <div class="stack">
          <p>{step.instruction}</p>
          {#if step.state === 'running' && step.run}
            {#key step.run.id}<LiveRun run={step.run} />{/key}
          {:else if step.answer}
            <div class="report"><Answer text={step.answer} /></div>
          {/if}
          <NoteChips ids={step.noteIds} label="Notes changed" />
        </div>
      </li>
    {/each}
  </ol>
{/if}

<style>
  li {
    display: flex;
    gap: var(--space-2);
  }

  li > div {
    --gap: var(--space-1);
    flex: 1;
    min-width: 0;
  }

  .report :global(.answer) {
    color: var(--ink-soft);
    font-size: inherit;
  }
</style>
