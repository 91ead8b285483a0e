<script lang="ts">
  import { limits } from '@inkwarden/protocol'
  import { modelState } from '../models/model-state.svelte'
  import { Button, Notice } from '../ui'
  import type { Conversation, RunTurn } from './conversation.svelte'
  import Failure from './Failure.svelte'

  interface Props {
    conversation: Conversation
    /** One that is not running. */
    turn: RunTurn
    /** Called when a button here is about to go away with the focus. */
    onleave: () => void
  }

  let { conversation, turn, onleave }: Props = $props()

  /** Only the newest turn can go on. */
  const current = $derived(turn === conversation.turns.at(-1) && !conversation.busy)
  /** The card that the run stopped on, if it can no longer be applied. */
  const lapsed = $derived.by(() => {
    const card = turn.run.cards.at(-1)
    const held = turn.state === 'waiting' || turn.state === 'answered'
    return held && (card?.state === 'stale' || card?.state === 'expired') ? card : undefined
  })
  const explained = $derived(
    turn.error && current && turn.run.place === 'browser' && modelState.explain(turn.error),
  )

  const resume = () => conversation.resume(turn)
  const retry = () => conversation.retry(turn)
  const goOn = () => conversation.send('Continue.', { mode: turn.run.mode })
</script>

{#snippet action(label: string, run: () => Promise<unknown>)}
  <Button
    size="sm"
    onclick={() => {
      void run()
      onleave()
    }}
  >
    {label}
  </Button>
{/snippet}
{#snippet update()}{@render action('Update and continue', resume)}{/snippet}
{#snippet resuming()}{@render action('Continue', resume)}{/snippet}
{#snippet goingOn()}{@render action('Continue', goOn)}{/snippet}
{#snippet retrying()}{@render action('Try again', retry)}{/snippet}

{#if lapsed}
  <Notice tone="warning" actions={current ? update : undefined}>
    <p><strong>{lapsed.state === 'expired' ? 'Proposal expired' : 'Not applied'}</strong></p>
    <p>{lapsed.problem ?? `It waited for more than ${limits.cardHours} hours, so nothing was changed.`}</p>
  </Notice>
{:else if turn.state === 'failed'}
  {const actions = $derived(current ? retrying : undefined)}
  {#await explained}
    <Failure error={turn.error} {actions} />
  {:then error}
    <Failure error={error || turn.error} {actions} />
  {/await}
{:else if turn.state === 'interrupted'}
  <Notice tone="warning" actions={current ? resuming : undefined}>
    This run was interrupted before it finished.
  </Notice>
{:else if turn.state === 'answered' && current}
  <Notice actions={resuming}>The agent has not seen your answer yet.</Notice>
{:else if turn.state === 'capped'}
  <Notice actions={current ? goingOn : undefined}>
    {turn.error?.message ?? `The run stopped at its limit of ${limits.modelCalls[turn.run.mode]} steps.`}
  </Notice>
{:else if turn.state === 'stopped'}
  <p class="hint">Stopped.</p>
{/if}

<style>
  strong {
    font-weight: 600;
  }
</style>
