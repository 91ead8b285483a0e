<!-- @component A branch's diff by note and its ledger by phase, and the way to rewind, discard or merge it. -->
<script lang="ts">
  import type { BranchSummary, Checkpoint, JobSummary, Side } from '@inkwarden/protocol'
  import GitMerge from '@lucide/svelte/icons/git-merge'
  import { api } from '../api'
  import { whenSaved } from '../editor/saving'
  import { Fetched } from '../jobs/fetched.svelte'
  import { Jobs } from '../jobs/jobs.svelte'
  import { isActive } from '../jobs/standing'
  import { getProject } from '../project/project.svelte'
  import {
    Button,
    Confirm,
    Dialog,
    EmptyState,
    ErrorNotice,
    Notice,
    Spinner,
    Tabs,
    toast,
    toastError,
  } from '../ui'
  import Change from './Change.svelte'
  import MergeDialog from './MergeDialog.svelte'
  import PhaseLedger from './PhaseLedger.svelte'
  import RewindDialog from './RewindDialog.svelte'

  let { session, branch, onclose }: { session: JobSummary; branch: BranchSummary; onclose: () => void } =
    $props()
  const project = getProject()
  const jobs = Jobs.of(project)
  /** Read once, since a merge or a discard takes the session's props away while it is still being awaited. */
  // svelte-ignore state_referenced_locally
  const [{ id: sessionId }, { id: branchId, name }] = [session, branch]
  const params = { project: project.id, branch: branchId }
  const unfoldedAtFirst = 12

  let tab: string | undefined = $state()
  let asking: 'merge' | 'discard' | Checkpoint | undefined = $state.raw()
  let choices: Record<string, Side> = $state.raw({})
  const working = $derived(isActive(session))
  const stand = $derived(`${session.state} ${session.progress.done}`)
  const review = new Fetched(async () => {
    void stand
    const body = { choices }
    await whenSaved()
    return api('POST /api/projects/:project/branches/:branch/review', { params, body })
  })

  const tabs = $derived([
    { id: 'notes', label: 'By note' },
    ...(review.value?.checkpoints.length ? [{ id: 'phases', label: 'By phase' }] : []),
  ])

  function ask(question: typeof asking): void {
    asking = question
    review.again()
  }

  function open(noteId: string): void {
    onclose()
    void project.goTo(branchId, { noteId, sessionId })
  }

  async function discard(): Promise<void> {
    await jobs.close(branchId, () => api('DELETE /api/projects/:project/branches/:branch', { params }))
    toast(`Discarded ${name}. Main is as it was.`)
  }
</script>

{#snippet stop()}
  <Button size="sm" onclick={() => jobs.direct(session, 'stop').catch(toastError)}>Stop</Button>
{/snippet}
{#snippet retry()}<Button size="sm" onclick={() => review.again()}>Try again</Button>{/snippet}

{#if asking === 'merge' && review.value}
  <MergeDialog
    {branch}
    review={review.value}
    bind:choices
    onstale={() => review.again()}
    onclose={() => ask(undefined)}
  />
{:else if asking === 'discard'}
  <Confirm
    title="Discard this branch?"
    action="Discard"
    onconfirm={discard}
    onclose={() => (asking = undefined)}
  >
    <p>
      Everything on {name} will be gone for good{review.value?.handEdits.length
        ? ', with the edits made there by hand'
        : ''}. Main stays as it is.
    </p>
  </Confirm>
{:else if typeof asking === 'object'}
  <RewindDialog {branchId} checkpoint={asking} onclose={() => ask(undefined)} />
{:else}
  <Dialog title="Review: {session.title}" size="lg" flush {onclose}>
    <Tabs label="Review" {tabs} bind:value={tab}>
      {#snippet panel(id, shown)}
        {#if shown}
          <div class="stack page">
            <ErrorNotice error={review.error} actions={retry} />
            {#if working}
              <Notice actions={stop}>
                The agent is still at work. Stop it, or let it finish, to rewind or merge.
              </Notice>
            {/if}
            {#if !review.value}
              {#if !review.error}<Spinner label="Comparing the branch with main" />{/if}
            {:else if id === 'phases'}
              <PhaseLedger
                {session}
                review={review.value}
                onrewind={working ? undefined : (to) => (asking = to)}
              />
            {:else}
              <div>
                {#each review.value.changes as change, index (change.recordId)}
                  {#snippet opening()}
                    <div>
                      <Button size="sm" onclick={() => open(change.recordId)}>Open on the branch</Button>
                    </div>
                  {/snippet}
                  {const there = $derived(
                    change.isNote && change.change !== 'trashed' && change.change !== 'removed',
                  )}
                  <Change
                    preview={change}
                    unfolded={index < unfoldedAtFirst}
                    children={there ? opening : undefined}
                  />
                {:else}
                  <EmptyState title="Nothing has changed on this branch">
                    Give the session something to do, edit the branch by hand, or discard it.
                  </EmptyState>
                {/each}
              </div>
            {/if}
          </div>
        {/if}
      {/snippet}
    </Tabs>
    {#snippet actions()}
      <Button variant="ghost" onclick={() => (asking = 'discard')}>Discard…</Button>
      <Button
        variant="primary"
        icon={GitMerge}
        disabled={working || !review.value?.changes.length}
        onclick={() => ask('merge')}
      >
        Merge…
      </Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  .page {
    padding: var(--space-4) var(--space-5);
  }
</style>
