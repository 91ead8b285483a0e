<!-- @component Says what building the story bible does and will take, and starts it. -->
<script lang="ts">
  import type { BiblePlan, Job } from '@inkwarden/protocol'
  import { onMount } from 'svelte'
  import { api } from '../api'
  import { whenSaved } from '../editor/saving'
  import { Jobs } from '../jobs/jobs.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, Dialog, ErrorNotice, Notice, Spinner, Task } from '../ui'
  import { capital, count, figure } from '../wording'
  import { roughly } from './estimate'

  let { onclose }: { onclose: () => void } = $props()
  const project = getProject()
  const jobs = Jobs.of(project)
  const params = { project: project.id }
  const task = new Task()
  let plan: BiblePlan | undefined = $state.raw()
  const { model, estimate, credits } = $derived<Partial<BiblePlan>>(plan ?? {})

  const load = () =>
    task.run(async () => {
      await whenSaved()
      plan = await api('GET /api/projects/:project/bible', { params })
    })

  const show = (job: () => Promise<Job>) =>
    task.run(async () => {
      const shown = await job()
      onclose()
      await jobs.show(shown)
    })

  function chooseModel(): void {
    onclose()
    project.showSettings('ai')
  }

  onMount(() => void load())
</script>

<Dialog title="Build the story bible" {onclose}>
  <div class="stack">
    <p>
      The model reads the manuscript for its characters, places, viewpoints and dates, which the continuity
      checks go by. Each is kept only with a quote from the book.
    </p>
    <p>
      The result waits on a branch until you merge it. Your words, and the fields you have filled in, stay as
      they are.
    </p>
    <ErrorNotice error={task.error} />
    {#if !plan}
      {#if !task.error}<p class="hint row" role="status"><Spinner />Measuring the book…</p>{/if}
    {:else if plan.unmerged}
      <Notice>A story bible is already on a branch. Merge or discard it before building another.</Notice>
    {:else if plan.passages === 0}
      <Notice>There is nothing to read yet. Write or import a chapter first.</Notice>
    {:else if !model || !estimate}
      <Notice>No model is set up yet.</Notice>
    {:else}
      <dl>
        <dt>To read</dt>
        <dd>{count(plan.words, 'word')}, in {count(plan.passages, 'passage')}</dd>
        <dt>Model</dt>
        <dd>
          {model.name}
          <span class="hint">
            {model.calledBy === 'browser'
              ? 'It reads while this project is open in a tab, and goes on when you return.'
              : 'It goes on after you close this tab.'}
          </span>
        </dd>
        <dt>Time</dt>
        <dd>
          {capital(roughly(estimate))}
          <span class="hint">
            {estimate.hourlyLimit
              ? `A job takes at most ${estimate.hourlyLimit} steps an hour.`
              : estimate.measured
                ? 'Going by the passages that this model has read for you.'
                : 'A rough guess, until the first passages have been timed.'}
            You can stop and resume it.
          </span>
        </dd>
        {#if credits}
          <dt>Credits</dt>
          <dd>About {figure(credits.needed)}, of the {figure(credits.left)} left this month</dd>
        {/if}
      </dl>
      {#if credits && credits.needed > credits.left}
        <Notice tone="warning">
          It will pause when the credits run out. You can merge what it has found by then, or resume on a
          model of your own.
        </Notice>
      {/if}
    {/if}
  </div>

  {#snippet actions()}
    <Button variant="ghost" onclick={onclose}>Cancel</Button>
    {#if plan?.unmerged}
      {const job = $derived(plan.unmerged)}
      <Button variant="primary" onclick={() => show(() => api('GET /api/jobs/:job', { params: { job } }))}>
        Show it
      </Button>
    {:else if plan?.passages && !plan.model}
      <Button variant="primary" onclick={chooseModel}>Choose a model</Button>
    {:else if !plan && task.error}
      <Button variant="primary" onclick={load}>Try again</Button>
    {:else}
      <Button
        variant="primary"
        disabled={!plan?.passages || task.busy}
        onclick={() => show(() => api('POST /api/projects/:project/bible', { params }))}
      >
        Start
      </Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  .stack {
    --gap: var(--space-3);
  }

  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: var(--space-3) var(--space-4);
    margin: 0;
    padding: var(--space-3) var(--space-4);
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  dt {
    font-weight: 500;
  }

  dd {
    margin: 0;
    overflow-wrap: anywhere;
  }

  dd .hint {
    display: block;
  }
</style>
