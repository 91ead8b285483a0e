<script lang="ts">
  import type { JobSummary } from '@inkwarden/protocol'
  import PenLine from '@lucide/svelte/icons/pen-line'
  import { api } from '../api'
  import Answer from '../chat/Answer.svelte'
  import Log from '../chat/Log.svelte'
  import Request from '../chat/Request.svelte'
  import { Fetched } from '../jobs/fetched.svelte'
  import { Jobs } from '../jobs/jobs.svelte'
  import LiveRun from '../jobs/LiveRun.svelte'
  import { isActive } from '../jobs/standing'
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice, Notice, Spinner } from '../ui'
  import { figure } from '../wording'
  import type { DeskDraft } from './desk-draft.svelte'
  import Phase from './Phase.svelte'

  interface Props {
    /** Mount it afresh for another. */
    session: JobSummary
    /** Given if this person can speak to it. */
    draft?: DeskDraft
    /** Called when a button here is about to go away with the focus. */
    onleave: () => void
  }

  let { session, draft, onleave }: Props = $props()
  const project = getProject()
  const jobs = Jobs.of(project)
  const detail = new Fetched(() => api('GET /api/jobs/:job', { params: { job: session.id } }))
  const extractsShown = 8
  let log: Log

  const all = $derived(detail.value?.steps ?? [])
  /** Sorting and planning show only while they last. Of a book's extracts, the latest do. */
  const steps = $derived.by(() => {
    const extracts = all
      .filter(({ kind, state }) => kind === 'extract' && state !== 'pending')
      .slice(-extractsShown)
    return all.filter((step) => {
      if (step.kind === 'extract') return extracts.includes(step)
      return step.kind === 'message' || step.kind === 'work' || step.state === 'running' || step.answer
    })
  })
  const resting = $derived(detail.value?.state === 'done' && !isActive(session))
  const last = $derived(steps.at(-1))
  const budget = $derived(detail.value?.budget)
  const amidPhase = $derived(all.some(({ kind, state }) => kind === 'work' && state === 'running'))

  $effect(() => {
    if (draft && !draft.loaded) log.followAgain()
  })

  function order(message: string): void {
    void draft?.send({ message, mentions: [], openNote: project.openNoteId, task: true })
    onleave()
  }
</script>

{#snippet goOn()}<Button size="sm" onclick={() => order('Go on.')}>Continue</Button>{/snippet}

<Log bind:this={log} label="Thread">
  <ErrorNotice error={detail.error} />
  {#each steps as step (step.id)}
    {#if step.kind === 'message'}
      <div class="stack said">
        <Request message={step.instruction} from={jobs.isOwn(session) ? undefined : session.person.name} />
        {#if step.state === 'pending' && amidPhase}<p class="hint">It will hear this after the phase.</p>{/if}
      </div>
    {:else if step.kind === 'work' || step.kind === 'extract'}
      <Phase {session} {step} />
    {:else if step.state !== 'running'}
      <Answer text={step.answer ?? ''} />
    {:else if step.kind === 'answer' && step.run}
      {#key step.run.id}<LiveRun run={step.run} words />{/key}
    {:else}
      <p class="row working" role="status"><Spinner />{step.title}…</p>
    {/if}
  {/each}

  {#if resting && draft && last?.kind === 'answer'}
    <div class="row">
      <Button size="sm" icon={PenLine} onclick={() => order('Write it.')}>Write it</Button>
      <p class="hint">on a branch, for you to review</p>
    </div>
  {:else if resting && session.branch?.state === 'open' && last?.kind === 'work' && last.state === 'pending'}
    <Notice actions={draft && goOn}>The budget for this request is spent, with phases still to do.</Notice>
  {/if}
  {#if budget && budget.used > 0 && session.branch?.state === 'open'}
    <p class="hint">Budget: {figure(budget.used)} of {figure(budget.of)} model calls used.</p>
  {/if}
</Log>

<style>
  .said {
    --gap: var(--space-1);
  }

  .said p {
    align-self: flex-end;
  }

  .working {
    color: var(--ai);
    font-size: var(--text-sm);
  }
</style>
