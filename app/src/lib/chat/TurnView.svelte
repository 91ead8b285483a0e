<script lang="ts">
  import type { Card } from '@inkwarden/protocol'
  import { figure } from '../wording'
  import ActivityLine from './ActivityLine.svelte'
  import Answer from './Answer.svelte'
  import Approval from './Approval.svelte'
  import Changes from './Changes.svelte'
  import type { Conversation, RunTurn } from './conversation.svelte'
  import Ending from './Ending.svelte'
  import { modeLooks } from './modes'
  import NoteChips from './NoteChips.svelte'
  import Request from './Request.svelte'
  import SentDialog from './SentDialog.svelte'
  import StepLine from './StepLine.svelte'

  interface Props {
    conversation: Conversation
    turn: RunTurn
    /** Called when a button here is about to go away with the focus. */
    onleave: () => void
  }

  let { conversation, turn, onleave }: Props = $props()
  let showingSent = $state(false)

  const run = $derived(turn.run)
  const running = $derived(turn.state === 'running')
  const waiting = $derived(run.cards.filter(({ state }) => state === 'waiting'))
  const model = $derived(run.tour ? 'scripted model' : run.model)
  const facts = $derived.by(() => {
    const { input, output } = run.usage
    const tokens = !run.tour && input + output > 0 && `${figure(input)} tokens in, ${figure(output)} out`
    return [modeLooks[run.mode].name, model, tokens].filter(Boolean)
  })

  async function onanswer(card: Card, allow: boolean[]): Promise<void> {
    await conversation.answer(card, allow)
    onleave()
  }
</script>

<article class="stack" aria-busy={running}>
  <Request message={turn.message} />

  {#each turn.transcript.parts as part, index (index)}
    {#if part.type === 'step'}
      <StepLine step={part} {running} />
    {:else if part.type === 'text'}
      <Answer text={part.text} />
    {:else}
      <details class="hint">
        <summary>Thinking</summary>
        <p class="thoughts">{part.text}</p>
      </details>
    {/if}
  {/each}

  {#if running}
    <ActivityLine activity={turn.transcript.activity} />
  {:else}
    {#each waiting as card (card.id)}<Approval {card} {onanswer} />{/each}
    <Ending {conversation} {turn} {onleave} />
  {/if}
  <Changes
    cards={run.cards}
    stopped={!running}
    onreverse={(direction, card) => conversation[direction](turn, card)}
  />

  {#if !running}
    <NoteChips ids={run.noteIds} label="Notes used" />
    <div class="facts">
      {#each run.shortened as sentence, index (index)}<p>{sentence}</p>{/each}
      <p>
        {facts.join(' · ')} ·
        <button type="button" onclick={() => (showingSent = true)}>What was sent</button>
      </p>
    </div>
  {/if}
</article>
{#if showingSent}<SentDialog
    runId={run.id}
    model={run.tour ? 'the scripted model' : model}
    onclose={() => (showingSent = false)}
  />{/if}

<style>
  article {
    --gap: var(--space-3);
  }

  article > :global(.step + .step) {
    margin-top: calc(-1 * var(--space-2));
  }

  summary {
    cursor: pointer;
  }

  .thoughts {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  button {
    min-height: 1.5rem;
    text-decoration: underline;
    text-underline-offset: 0.2em;
  }

  button:hover {
    color: var(--ink);
  }

  .facts {
    margin-top: calc(-1 * var(--space-1));
    color: var(--ink-faint);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }
</style>
