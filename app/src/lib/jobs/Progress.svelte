<!-- @component How far a job or a session has come, and what holds it up. -->
<script lang="ts">
  import type { JobSummary } from '@inkwarden/protocol'
  import TimeLeft from '../bible/TimeLeft.svelte'
  import Failure from '../chat/Failure.svelte'
  import Meter from '../models/Meter.svelte'
  import { modelState } from '../models/model-state.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button } from '../ui'
  import { Jobs } from './jobs.svelte'
  import { isActive } from './standing'

  let { job }: { job: JobSummary } = $props()
  const project = getProject()
  const jobs = Jobs.of(project)

  const own = $derived(jobs.isOwn(job) && project.canUseAi)
  const { done, of } = $derived(job.progress)
  const obstacle = $derived(isActive(job) ? jobs.runner.obstacles.get(job.id) : undefined)
  /** As text, so that it is diagnosed once and not at each load of the list. */
  const stated = $derived(JSON.stringify(job.problem ?? null))
  const explained = $derived(own && stated !== 'null' && modelState.explain(JSON.parse(stated)))
</script>

{#snippet retry()}<Button size="sm" onclick={() => jobs.offerSteps()}>Try again</Button>{/snippet}

{#if of > 0 && job.state !== 'planned' && job.state !== 'done'}<Meter
    label="Progress"
    share={done / of}
  />{/if}
<TimeLeft {job} />
{#await explained}
  <Failure error={job.problem} />
{:then error}
  <Failure error={error || job.problem} />
{/await}
{#if obstacle}
  <Failure error={obstacle} actions={retry} />
{:else if own && isActive(job) && modelState.choice?.calledBy === 'browser'}
  <p class="hint">
    Keep this tab open: it calls your model. If you close it, the work waits for your return.
  </p>
{/if}
