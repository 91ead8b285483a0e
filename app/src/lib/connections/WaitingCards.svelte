<script lang="ts">
  import type { Card } from '@inkwarden/protocol'
  import Approval from '../chat/Approval.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice, Notice, Task } from '../ui'
  import { count, moment } from '../wording'
  import type { InboxState } from './inbox.svelte'

  let { inbox, sought }: { inbox: InboxState; sought: string | null } = $props()
  const project = getProject()
  const task = new Task()
  let heading: HTMLElement | undefined = $state()
  /** Those that were just allowed and could not be applied. */
  let lapsed: Card[] = $state.raw([])

  async function answer(answers: { card: Card; allow: boolean[] }[]): Promise<void> {
    lapsed = await inbox.answer(answers)
    // The button that was pressed has gone with its card.
    heading?.focus()
  }

  /** Only the cards in view now: one that arrives meanwhile has not been seen. */
  function answerAll(allow: boolean): void {
    if (task.busy) return
    const answers = inbox.cards.map(({ card }) => ({ card, allow: card.lines.map(() => allow) }))
    void task.run(() => answer(answers))
  }

  const reveal = (element: HTMLElement): void => element.scrollIntoView({ block: 'nearest' })
</script>

<section class="stack">
  <div class="row heading">
    <h3 tabindex="-1" bind:this={heading}>Waiting for you</h3>
    {#if inbox.cards.length > 1}
      <p class="hint">{count(inbox.cards.length, 'request')}</p>
      <Button size="sm" onclick={() => answerAll(false)}>Allow none</Button>
      <Button size="sm" variant="primary" busy={task.busy} onclick={() => answerAll(true)}>Allow all</Button>
    {/if}
  </div>
  <ErrorNotice error={task.error} />
  {#if lapsed.length > 0}
    <Notice tone="warning">
      {#each lapsed as { id, problem } (id)}<p>Not applied. {problem ?? 'The proposal expired.'}</p>{/each}
      <p>Ask the client to read it again and make a new proposal.</p>
    </Notice>
  {/if}
  {#if inbox.cards.length > 0 && !project.canUseAi}
    <Notice><p>AI is off in this project. Turn it on in the settings to answer these.</p></Notice>
  {/if}
  {#each inbox.cards as { card, run } (card.id)}
    <div class="stack card" {@attach card.id === sought && reveal}>
      <p class="hint">{run.model} · {moment(card.createdAt)}</p>
      <Approval {card} onanswer={(card, allow) => answer([{ card, allow }])} />
    </div>
  {:else}
    <p class="hint">
      Nothing is waiting. A change that needs your approval appears here as soon as it is asked for.
    </p>
  {/each}
</section>

<style>
  section {
    gap: var(--space-3);
  }

  .heading {
    flex-wrap: wrap;
    min-height: var(--control-sm);
  }

  h3 {
    flex: 1 0 auto;
    outline: none;
  }

  .card {
    gap: var(--space-1);
  }
</style>
