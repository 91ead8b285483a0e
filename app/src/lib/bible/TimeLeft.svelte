<!-- @component How long a story bible still needs. It shows nothing for another job, or one that is done. -->
<script lang="ts">
  import type { BibleEstimate, JobSummary } from '@inkwarden/protocol'
  import { api } from '../api'
  import { capital } from '../wording'
  import { roughly } from './estimate'

  let { job }: { job: JobSummary } = $props()
  const id = $derived(job.id)
  const left = $derived(job.kind === 'bible' ? job.progress.of - job.progress.done : 0)
  let estimate: BibleEstimate | undefined = $state.raw()

  $effect(() => {
    if (left === 0) return
    const request = new AbortController()
    api('GET /api/jobs/:job/estimate', { params: { job: id }, signal: request.signal }).then(
      (reply) => (estimate = reply),
      // The job itself says what is wrong, if anything is.
      () => request.signal.aborted || (estimate = undefined),
    )
    return () => request.abort()
  })
</script>

{#if estimate && left > 0 && job.branch?.state === 'open'}
  <p class="hint">
    {capital(roughly(estimate))} to go{estimate.hourlyLimit
      ? `, at the limit of ${estimate.hourlyLimit} passages an hour`
      : estimate.measured
        ? ''
        : ', at a first guess'}.
  </p>
{/if}
