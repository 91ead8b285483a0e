<!-- @component For an editor, whichever panel shows: it follows the jobs, marks an open branch and holds the review. -->
<script lang="ts">
  import { mainBranch } from '@inkwarden/protocol'
  import ArrowLeft from '@lucide/svelte/icons/arrow-left'
  import GitBranch from '@lucide/svelte/icons/git-branch'
  import { onMount } from 'svelte'
  import { Jobs } from '../jobs/jobs.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button } from '../ui'
  import Review from './Review.svelte'
  import Stranded from './Stranded.svelte'

  const project = getProject()
  const jobs = Jobs.of(project)
  const session = $derived(jobs.sessionOn(project.branchId))
  const reviewed = $derived(jobs.unmerged.find(({ id }) => id === jobs.reviewing))

  onMount(() => {
    jobs.reviewing = undefined
    return jobs.follow()
  })
</script>

{#if project.onBranch}
  <section class="row" aria-label="Branch">
    <GitBranch size={16} />
    <p>
      You are on the branch <strong>{session?.branch?.name}</strong>
    </p>
    <div class="row">
      {#if session}<Button size="sm" onclick={() => (jobs.reviewing = session.id)}>Review</Button>{/if}
      <Button size="sm" icon={ArrowLeft} onclick={() => project.goTo(mainBranch, { sessionId: session?.id })}>
        Back to main
      </Button>
    </div>
  </section>
{/if}
<Stranded />
{#if reviewed?.branch}
  {#key reviewed.id}<Review
      session={reviewed}
      branch={reviewed.branch}
      onclose={() => (jobs.reviewing = undefined)}
    />{/key}
{/if}

<style>
  section {
    flex: none;
    flex-wrap: wrap;
    padding: var(--space-2) var(--space-3) var(--space-2) var(--space-4);
    border-bottom: 2px solid var(--ai);
    background: var(--ai-soft);
    color: var(--ai);
    font-size: var(--text-sm);
  }

  p {
    flex: 1 1 12rem;
  }

  strong {
    font-weight: 600;
    white-space: nowrap;
  }
</style>
