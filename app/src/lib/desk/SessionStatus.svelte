<!-- @component Where a session stands, and what can be done with it and its branch. -->
<script lang="ts">
  import type { JobSummary, UndoReport } from '@inkwarden/protocol'
  import GitBranch from '@lucide/svelte/icons/git-branch'
  import Play from '@lucide/svelte/icons/play'
  import Redo from '@lucide/svelte/icons/redo-2'
  import Square from '@lucide/svelte/icons/square'
  import Undo from '@lucide/svelte/icons/undo-2'
  import { api } from '../api'
  import Aftermath from '../chat/Aftermath.svelte'
  import { whenSaved } from '../editor/saving'
  import { Jobs } from '../jobs/jobs.svelte'
  import Progress from '../jobs/Progress.svelte'
  import { isActive, standingOf } from '../jobs/standing'
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice, Task } from '../ui'
  import { figure } from '../wording'

  /** `onleave` is called when a button here has gone away with the focus. */
  let { session, onleave }: { session: JobSummary; onleave: () => void } = $props()
  const project = getProject()
  const jobs = Jobs.of(project)
  const task = new Task()
  /** Of the last undo or redo. */
  let report: UndoReport | undefined = $state.raw()

  const { branch, progress } = $derived(session)
  const active = $derived(isActive(session))
  const resumable = $derived(session.state === 'paused' && jobs.isOwn(session) && project.canUseAi)
  const undone = $derived(branch?.card?.state === 'undone')

  async function direct(event: MouseEvent): Promise<void> {
    // Stop and Resume take each other's place, so one would get the second half of a double click.
    if (event.detail > 1) return
    await task.run(() => jobs.direct(session, active ? 'stop' : 'start'))
    if (!active && !resumable) onleave()
  }

  async function reverse(card: string): Promise<void> {
    await whenSaved()
    report = await api(`POST /api/cards/:card/${undone ? 'redo' : 'undo'}`, { params: { card } })
    await jobs.load()
  }
</script>

{#if branch || session.state !== 'done'}
  <section class="stack" aria-label="Session">
    <div class="row">
      <div class="words">
        <p role="status">
          {standingOf(session)}{session.state !== 'done' && progress.of > 0
            ? ` · ${figure(progress.done)} of ${figure(progress.of)} done`
            : ''}
        </p>
        <p class="row facts">
          {#if branch}<GitBranch size={12} />{/if}
          <span class="truncate">
            {[branch?.name, !jobs.isOwn(session) && `for ${session.person.name}`].filter(Boolean).join(' · ')}
          </span>
        </p>
      </div>
      {#if active || resumable}
        <Button size="sm" icon={active ? Square : Play} busy={task.busy} onclick={direct}>
          {active ? 'Stop' : 'Resume'}
        </Button>
      {:else if branch?.card}
        {const card = $derived(branch.card.id)}
        <Button
          size="sm"
          icon={undone ? Redo : Undo}
          busy={task.busy}
          onclick={() => task.run(() => reverse(card))}
        >
          {undone ? 'Redo merge' : 'Undo merge'}
        </Button>
      {/if}
    </div>
    <Progress job={session} />
    <ErrorNotice error={task.error} />
    <Aftermath {report} />
    {#if branch?.state === 'open'}
      <div class="row">
        <Button
          size="sm"
          variant={active ? 'secondary' : 'primary'}
          onclick={() => (jobs.reviewing = session.id)}
        >
          Review
        </Button>
        {#if project.branchId !== branch.id}
          <Button size="sm" onclick={() => project.goTo(branch.id, { sessionId: session.id })}>
            Open the branch
          </Button>
        {/if}
      </div>
    {/if}
  </section>
{/if}

<style>
  section {
    --gap: var(--space-2);
    max-height: 45dvh;
    padding: var(--space-2) var(--space-3) var(--space-3);
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--raised);
    font-size: var(--text-sm);
  }

  section > :global(*) {
    flex: none;
  }

  .words {
    flex: 1;
    min-width: 0;
  }

  [role='status'] {
    font-weight: 600;
  }

  .facts {
    gap: var(--space-1);
    color: var(--ink-faint);
    font-size: var(--text-xs);
  }
</style>
