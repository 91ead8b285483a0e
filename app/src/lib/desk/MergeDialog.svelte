<script lang="ts">
  import type { BranchReview, BranchSummary, Side } from '@inkwarden/protocol'
  import GitMerge from '@lucide/svelte/icons/git-merge'
  import { api } from '../api'
  import Findings from '../chat/Findings.svelte'
  import { whenSaved } from '../editor/saving'
  import { Jobs } from '../jobs/jobs.svelte'
  import { getProject } from '../project/project.svelte'
  import { offerUndo } from '../project/undo'
  import { Button, Dialog, ErrorNotice, Notice, Task } from '../ui'
  import { count } from '../wording'
  import Change from './Change.svelte'
  import Conflict from './Conflict.svelte'

  interface Props {
    branch: BranchSummary
    review: BranchReview
    /** By conflict id. */
    choices: Record<string, Side>
    /** The review is out of date. */
    onstale: () => void
    onclose: () => void
  }

  let { branch, review, choices = $bindable(), onstale, onclose }: Props = $props()
  const project = getProject()
  const jobs = Jobs.of(project)
  const task = new Task()
  /** Main changed under the dialog, and brought a conflict that it had not shown. */
  let overtaken = $state(false)

  const grave = $derived(
    review.changes.filter(
      ({ change, changesCanon }) => changesCanon || change === 'trashed' || change === 'removed',
    ),
  )
  const undecided = $derived(review.conflicts.filter(({ id }) => !choices[id]).length)

  async function merge(): Promise<void> {
    const { id, name } = branch
    const request = { params: { project: project.id, branch: id }, body: { choices, reviewed: review.state } }
    await whenSaved()
    const { card } = await jobs.close(id, () =>
      api('POST /api/projects/:project/branches/:branch/merge', request),
    )
    overtaken = !card
    if (card) offerUndo(`Merged ${name} into main.`, card, () => jobs.load())
  }

  async function submit(): Promise<void> {
    if (!(await task.run(merge)) || overtaken) onstale()
  }
</script>

<Dialog title="Merge into main?" size={review.conflicts.length > 0 ? 'lg' : 'wide'} {onclose}>
  <p>
    This brings {count(review.changes.length, 'change')} from {branch.name} to main, and closes the branch. Work
    done on main meanwhile is kept, and you can undo the merge.
  </p>
  {#if review.conflicts.length > 0}
    <section class="stack" aria-label="Changed on both sides">
      <h3>Changed on both sides</h3>
      {#each review.conflicts as conflict (conflict.id)}
        <Conflict
          {conflict}
          choice={choices[conflict.id]}
          onchoose={(side) => (choices = { ...choices, [conflict.id]: side })}
        />
      {/each}
    </section>
  {/if}
  {#if grave.length > 0}
    <section aria-label="Trash and canon">
      <h3>Trash and canon</h3>
      {#each grave as change (change.recordId)}<Change
          preview={{ ...change, diff: undefined }}
          unfolded
        />{/each}
    </section>
  {/if}
  <section aria-label="Hand edits">
    <h3>Hand edits</h3>
    {#if review.handEdits.length > 0}
      <p>These were made by hand on the branch, and ride along:</p>
      <ul>
        {#each review.handEdits as edit (edit)}<li>{edit}</li>{/each}
      </ul>
    {:else}
      <p>Edits made by hand on the branch ride along. There are none.</p>
    {/if}
  </section>
  {#if review.remarks.length > 0}
    <Notice tone="warning">
      {#each review.remarks as remark, index (index)}<p>{remark}</p>{/each}
    </Notice>
  {/if}
  <Findings findings={review.findings} />
  {#if overtaken && undecided > 0}
    <Notice tone="warning">Nothing was merged: main has just changed, and there is more to choose.</Notice>
  {/if}
  <div hidden={!task.error} {@attach (element) => void (task.error && element.scrollIntoView())}>
    <ErrorNotice error={task.error} />
  </div>
  {#snippet actions()}
    <p class="hint tally" role="status">{undecided > 0 ? `${count(undecided, 'choice')} to make` : ''}</p>
    <Button variant="ghost" onclick={onclose}>Back</Button>
    <Button variant="primary" icon={GitMerge} busy={task.busy} disabled={undecided > 0} onclick={submit}>
      Merge
    </Button>
  {/snippet}
</Dialog>

<style>
  h3 {
    margin-bottom: var(--space-1);
    font: 500 var(--text-lg) / 1.4 var(--font-book);
  }

  .stack {
    --gap: var(--space-2);
  }

  ul {
    margin: var(--space-1) 0 0;
    padding-left: 1.2em;
    overflow-wrap: anywhere;
  }

  .tally {
    flex: 1;
  }
</style>
