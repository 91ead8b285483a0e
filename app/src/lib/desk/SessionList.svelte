<script lang="ts">
  import type { JobSummary } from '@inkwarden/protocol'
  import HistoryRow from '../chat/HistoryRow.svelte'
  import { Jobs } from '../jobs/jobs.svelte'
  import { isActive, standingOf } from '../jobs/standing'
  import { getProject } from '../project/project.svelte'
  import { Confirm } from '../ui'
  import { moment } from '../wording'

  let { onopen }: { onopen: (id: string) => void } = $props()
  const jobs = Jobs.of(getProject())
  let doomed: JobSummary | undefined = $state.raw()
</script>

<ul class="plain-list" aria-label="Desk sessions">
  {#each jobs.sessions as session (session.id)}
    {const live = $derived(isActive(session) || session.branch?.state === 'open')}
    {const removal = $derived({ verb: 'Remove', onclick: () => (doomed = session) })}
    <HistoryRow
      title={session.title}
      onopen={() => onopen(session.id)}
      removal={jobs.isOwn(session) && !live ? removal : undefined}
    >
      <span class="truncate">
        <svelte:element this={live ? 'strong' : 'span'}>{standingOf(session)}</svelte:element>
        {jobs.isOwn(session) ? '' : `· ${session.person.name}`} · {moment(session.updatedAt)}
      </span>
    </HistoryRow>
  {/each}
</ul>

{#if doomed}
  {const session = $derived(doomed)}
  <Confirm
    title="Remove this session?"
    action="Remove"
    onconfirm={() => jobs.remove(session)}
    onclose={() => (doomed = undefined)}
  >
    <p>
      “{session.title}” will be gone for good, for everyone.
      {#if session.branch?.state === 'merged'}Main stays as it is, and the merge can no longer be undone or
        redone.{/if}
    </p>
  </Confirm>
{/if}
