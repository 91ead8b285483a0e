<!-- @component What a step's run is doing now, wherever its loop is, and the card that it waits on. -->
<script lang="ts">
  import { ServerChat } from '@inkwarden/agent-client/svelte'
  import type { Card, JobStep } from '@inkwarden/protocol'
  import { onMount, untrack } from 'svelte'
  import { api } from '../api'
  import ActivityLine from '../chat/ActivityLine.svelte'
  import Answer from '../chat/Answer.svelte'
  import Approval from '../chat/Approval.svelte'
  import StepLine from '../chat/StepLine.svelte'
  import { whenSaved } from '../editor/saving'
  import { getProject } from '../project/project.svelte'
  import { toast } from '../ui'
  import { Jobs } from './jobs.svelte'

  /** Mount it afresh for another run. With `words`, it shows what the model says as well. */
  let { run, words = false }: { run: NonNullable<JobStep['run']>; words?: boolean } = $props()
  const project = getProject()
  const { id, chatId } = untrack(() => run)
  const chat = new ServerChat({ url: '', projectId: project.id, chatId })
  const mostLines = 6

  const turn = $derived(chat.turns[0])
  const running = $derived(!turn || turn.state === 'running')
  const parts = $derived(
    turn?.transcript.parts.filter(({ type }) => type === 'step' || (words && type === 'text')) ?? [],
  )
  const waiting = $derived(turn?.run.cards.filter(({ state }) => state === 'waiting') ?? [])

  onMount(() => {
    chat.catchUp(id)
    return project.onSignal((signal) => {
      if (signal.type === 'access' || (signal.type === 'run' && signal.runId === id)) chat.catchUp(id)
    })
  })

  async function onanswer({ id: card }: Card, allow: boolean[]): Promise<void> {
    await whenSaved()
    const { problem } = await api('POST /api/cards/:card/answer', { params: { card }, body: { allow } })
    if (problem) toast(`Not applied. ${problem} The agent will look again.`)
    await chat.refresh(id)
    Jobs.of(project).offerSteps()
  }
</script>

<div class="stack">
  {#each parts.slice(-mostLines) as part (part)}
    {#if part.type === 'step'}<StepLine step={part} {running} />{:else}<Answer text={part.text} />{/if}
  {/each}
  {#if running}
    <ActivityLine activity={turn?.transcript.activity} />
  {:else}
    {#each waiting as card (card.id)}
      <div class="waiting" {@attach (element) => element.scrollIntoView({ block: 'nearest' })}>
        <Approval {card} {onanswer} />
      </div>
    {/each}
  {/if}
</div>

<style>
  .stack {
    --gap: var(--space-1);
  }

  .waiting {
    scroll-margin-block: 4rem var(--space-5);
  }
</style>
