<script lang="ts">
  import type { JobSummary, UndoReport } from '@inkwarden/protocol'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import Pause from '@lucide/svelte/icons/pause'
  import Play from '@lucide/svelte/icons/play'
  import Redo from '@lucide/svelte/icons/redo-2'
  import Square from '@lucide/svelte/icons/square'
  import Undo from '@lucide/svelte/icons/undo-2'
  import { untrack } from 'svelte'
  import { api } from '../api'
  import Aftermath from '../chat/Aftermath.svelte'
  import { modeLooks } from '../chat/modes'
  import { whenSaved } from '../editor/saving'
  import { getProject } from '../project/project.svelte'
  import { Button, Confirm, ErrorNotice, Task } from '../ui'
  import { count } from '../wording'
  import { Fetched } from './fetched.svelte'
  import { Jobs } from './jobs.svelte'
  import JobSteps from './JobSteps.svelte'
  import Progress from './Progress.svelte'
  import { isActive, standingOf } from './standing'

  let { job, onleave }: { job: JobSummary; onleave: () => void } = $props()
  const jobs = Jobs.of(getProject())
  const id = $props.id()
  const task = new Task()

  let open = $state(untrack(() => job.state !== 'done'))
  let removing = $state(false)
  /** Of the last undo or redo. */
  let report: UndoReport | undefined = $state.raw()
  const detail = new Fetched(() => api('GET /api/jobs/:job', { params: { job: job.id } }))

  const undone = $derived(detail.value?.undone ?? false)
  const { done, of } = $derived(job.progress)
  const tally = $derived(done > 0 && done < of ? `${done} of ${count(of, 'step')}` : count(of, 'step'))
  const orders = {
    planned: { order: 'start', label: 'Start', icon: Play },
    paused: { order: 'start', label: 'Resume', icon: Play },
    running: { order: 'pause', label: 'Pause', icon: Pause },
    pausing: { order: 'stop', label: 'Stop now', icon: Square },
    done: undefined,
  } as const
  const next = $derived(orders[job.state])

  function direct(event: MouseEvent): void {
    // Each order takes the place of the last, so it would get the second half of a double click.
    if (!next || event.detail > 1) return
    const { order } = next
    open ||= order === 'start'
    void task.run(() => jobs.direct(job, order))
  }

  async function reverse(): Promise<void> {
    await whenSaved()
    const direction = undone ? 'redo' : 'undo'
    report = await api(`POST /api/jobs/:job/${direction}`, { params: { job: job.id } })
    await jobs.load()
  }
</script>

<div class="stack job" role="group" aria-labelledby={id}>
  <div class="row head">
    <button type="button" class="name" aria-expanded={open} onclick={() => (open = !open)}>
      <ChevronRight size={14} />
      <span>
        <span {id} class="title">{job.title}</span>
        <span class="facts">{undone && !isActive(job) ? 'Undone' : standingOf(job)} · {tally}</span>
      </span>
    </button>
    {#if next}
      <Button
        size="sm"
        variant={next.order === 'start' ? 'primary' : 'secondary'}
        icon={next.icon}
        busy={task.busy}
        onclick={direct}
      >
        {next.label}
      </Button>
    {/if}
  </div>
  <Progress {job} />
  <ErrorNotice error={task.error ?? detail.error} />
  {#if detail.value}<JobSteps job={detail.value} all={open} />{/if}
  {#if open && job.state === 'planned'}
    <p class="hint">
      Starting approves this list, in {modeLooks[job.mode].name}. The steps create and change notes without
      asking{job.mode === 'suggest' ? ', and their edits to existing text are suggestions' : ''}.
    </p>
  {/if}
  <Aftermath {report} />
  {#if open && !isActive(job)}
    <div class="row buttons">
      {#if detail.value?.steps.some(({ run }) => run)}
        <Button
          size="sm"
          variant="ghost"
          icon={undone ? Redo : Undo}
          busy={task.busy}
          onclick={() => task.run(reverse)}
        >
          {undone ? 'Redo' : 'Undo all'}
        </Button>
      {/if}
      <Button size="sm" variant="ghost" onclick={() => (removing = true)}>Remove</Button>
    </div>
  {/if}
</div>

{#if removing}
  <Confirm
    title="Remove this job?"
    action="Remove"
    onconfirm={() => jobs.remove(job).then(onleave)}
    onclose={() => (removing = false)}
  >
    <p>
      “{job.title}” will be gone for good. Any changes it made stay in your notes, and Undo all goes with it.
    </p>
  </Confirm>
{/if}

<style>
  .job {
    --gap: var(--space-2);
    padding: var(--space-2) var(--space-3);
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--raised);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  /* Pause stays in reach down a long list of steps. */
  .head {
    position: sticky;
    top: calc(-1 * var(--space-2));
    z-index: 1;
    margin-block: calc(-1 * var(--space-1));
    padding-block: var(--space-1);
    background: var(--raised);
  }

  .name {
    display: flex;
    flex: 1;
    gap: var(--space-2);
    min-width: 0;
    text-align: left;
  }

  .name :global(svg) {
    height: 1lh;
  }

  [aria-expanded='true'] :global(svg) {
    rotate: 90deg;
  }

  .title {
    display: block;
    font-weight: 600;
  }

  .facts {
    color: var(--ink-faint);
    font-size: var(--text-xs);
  }

  .buttons {
    justify-content: flex-end;
    gap: var(--space-1);
    margin-right: calc(-1 * var(--space-2));
  }
</style>
