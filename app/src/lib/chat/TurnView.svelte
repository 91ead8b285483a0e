<script lang="ts">
  import type { Card } from '@inkwarden/protocol'
  import FileText from '@lucide/svelte/icons/file-text'
  import { getProject } from '../project/project.svelte'
  import { figure, moment } from '../wording'
  import ActivityLine from './ActivityLine.svelte'
  import Answer from './Answer.svelte'
  import Approval from './Approval.svelte'
  import Changes from './Changes.svelte'
  import type { Conversation, RunTurn } from './conversation.svelte'
  import Ending from './Ending.svelte'
  import { modeLooks } from './modes'
  import Request from './Request.svelte'
  import StepLine from './StepLine.svelte'

  interface Props {
    conversation: Conversation
    turn: RunTurn
    /** Called when a button here is about to go away with the focus. */
    onleave: () => void
  }

  let { conversation, turn, onleave }: Props = $props()
  const project = getProject()

  const run = $derived(turn.run)
  const running = $derived(turn.state === 'running')
  const outside = $derived(run.place === 'outside')
  const waiting = $derived(run.cards.filter(({ state }) => state === 'waiting'))
  const notes = $derived(run.noteIds.flatMap((id) => project.outline.get(id) ?? []))
  const facts = $derived.by(() => {
    const { input, output } = run.usage
    const tokens = !run.tour && input + output > 0 && `${figure(input)} tokens in, ${figure(output)} out`
    return [modeLooks[run.mode].name, run.tour ? 'scripted model' : !outside && run.model, tokens].filter(
      Boolean,
    )
  })

  async function onanswer(card: Card, allow: boolean[]): Promise<void> {
    await conversation.answer(card, allow)
    onleave()
  }
</script>

<article class="stack" aria-busy={running}>
  {#if outside}
    <p class="hint">
      {run.model || 'An outside client'} worked here over MCP,
      {moment(run.createdAt)}
    </p>
  {:else}
    <Request message={turn.message} />
  {/if}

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
  <Changes {conversation} {turn} />

  {#if !running}
    {#if notes.length > 0}
      <ul class="plain-list row notes" aria-label="Notes used">
        {#each notes as note (note.id)}
          <li>
            <button type="button" class="row" onclick={() => project.open(note.id)}>
              <FileText size={12} /><span class="truncate">{note.title}</span>
            </button>
          </li>
        {/each}
      </ul>
    {/if}
    <div class="facts">
      {#each run.shortened as sentence, index (index)}<p>{sentence}</p>{/each}
      <p>{facts.join(' · ')}</p>
    </div>
  {/if}
</article>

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

  .notes {
    flex-wrap: wrap;
    gap: var(--space-1);
  }

  li {
    min-width: 0;
  }

  button {
    gap: var(--space-1);
    max-width: 100%;
    min-height: 1.5rem;
    padding-inline: var(--space-2);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    color: var(--ink-soft);
    font-size: var(--text-xs);
  }

  button:hover {
    background: var(--hover);
  }

  .facts {
    margin-top: calc(-1 * var(--space-1));
    color: var(--ink-faint);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }
</style>
