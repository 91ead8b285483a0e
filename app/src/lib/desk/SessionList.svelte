<script lang="ts">
  import type { JobSummary } from '@inkwarden/protocol'
  import Trash from '@lucide/svelte/icons/trash-2'
  import { Jobs } from '../jobs/jobs.svelte'
  import { isActive, standingOf } from '../jobs/standing'
  import { getProject } from '../project/project.svelte'
  import { Confirm, IconButton } from '../ui'
  import { moment } from '../wording'

  let { onopen }: { onopen: (id: string) => void } = $props()
  const jobs = Jobs.of(getProject())
  let doomed: JobSummary | undefined = $state.raw()
</script>

<ul class="plain-list" aria-label="Desk sessions">
  {#each jobs.sessions as session (session.id)}
    {const live = $derived(isActive(session) || session.branch?.state === 'open')}
    <li class="row">
      <button type="button" onclick={() => onopen(session.id)}>
        <span class="truncate">{session.title}</span>
        <span class="truncate facts">
          <span class={{ live }}>{standingOf(session)}</span>
          {jobs.isOwn(session) ? '' : `· ${session.person.name}`} · {moment(session.updatedAt)}
        </span>
      </button>
      {#if jobs.isOwn(session) && !live}
        <IconButton icon={Trash} label="Remove “{session.title}”" onclick={() => (doomed = session)} />
      {/if}
    </li>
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

<style>
  li {
    padding-right: var(--space-1);
    border-radius: var(--radius);
  }

  li:hover {
    background: var(--hover);
  }

  button {
    display: grid;
    flex: 1;
    min-width: 0;
    padding: var(--space-2);
    text-align: left;
  }

  .facts {
    color: var(--ink-faint);
    font-size: var(--text-xs);
  }

  .live {
    color: var(--ai);
    font-weight: 500;
  }

  p {
    overflow-wrap: anywhere;
  }
</style>
