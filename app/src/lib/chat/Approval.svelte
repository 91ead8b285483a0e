<script lang="ts">
  import type { Card } from '@inkwarden/protocol'
  import { Button, ErrorNotice, Task } from '../ui'
  import { count } from '../wording'
  import Findings from './Findings.svelte'
  import LinePreview from './LinePreview.svelte'
  import { verdictsOf } from './verdicts'

  interface Props {
    /** One that is waiting. */
    card: Card
    /** Given an answer for each line. */
    onanswer: (card: Card, allow: boolean[]) => Promise<void>
  }

  let { card, onanswer }: Props = $props()
  const id = $props.id()
  const task = new Task()

  let answers: (boolean | undefined)[] = $state([])
  const verdicts = $derived(verdictsOf(card.lines, answers))
  const several = $derived(card.lines.length > 1)
  const reasons = $derived([...new Set(card.lines.flatMap((line) => line.reason ?? []))])

  function answerLine(index: number, allow: boolean): void {
    if (task.busy) return
    answers[index] = allow
    if (!verdicts.includes('open')) submit()
  }

  function answerAll(allow: boolean): void {
    if (task.busy) return
    answers = card.lines.map(() => allow)
    submit()
  }

  /** The app's only way to the approval route. Nothing but these buttons leads here. */
  function submit(): void {
    const allow = verdicts.map((verdict) => verdict === 'allowed')
    void task.run(() => onanswer(card, allow))
  }
</script>

<div class="card" role="group" aria-labelledby="{id}-title" aria-busy={task.busy}>
  <div class="head">
    <p id="{id}-title" class="title">Allow this change?</p>
    {#each reasons as reason (reason)}<p class="hint">{reason}</p>{/each}
  </div>
  <ul class="plain-list">
    {#each card.lines as line, index (index)}
      {const verdict = $derived(verdicts[index])}
      <li class="stack">
        <p id="{id}-{index}" class={['summary', verdict]}>{line.summary}</p>
        <LinePreview preview={line} />
        {#if verdict === 'falls'}
          <p class="hint">Left out, because it needs a change that you did not allow.</p>
        {:else}
          <div class="row buttons">
            <Button
              size="sm"
              aria-describedby="{id}-{index}"
              aria-pressed={several ? verdict === 'refused' : undefined}
              busy={task.busy && !several && verdict === 'refused'}
              onclick={() => answerLine(index, false)}
            >
              Don’t
            </Button>
            <Button
              size="sm"
              variant={several ? 'secondary' : 'primary'}
              aria-describedby="{id}-{index}"
              aria-pressed={several ? verdict === 'allowed' : undefined}
              busy={task.busy && !several && verdict === 'allowed'}
              onclick={() => answerLine(index, true)}
            >
              Allow
            </Button>
          </div>
        {/if}
      </li>
    {/each}
  </ul>
  {#if card.findings.length > 0}<div class="foot"><Findings findings={card.findings} /></div>{/if}
  {#if several}
    <div class="row buttons foot">
      <p class="hint tally">{count(card.lines.length, 'change')}</p>
      <Button size="sm" onclick={() => answerAll(false)}>Allow none</Button>
      <Button size="sm" variant="primary" busy={task.busy} onclick={() => answerAll(true)}>Allow all</Button>
    </div>
  {/if}
  {#if task.error}
    <div class="foot">
      <ErrorNotice error={task.error}>
        {#snippet actions()}<Button size="sm" onclick={submit}>Try again</Button>{/snippet}
      </ErrorNotice>
    </div>
  {/if}
</div>

<style>
  .card {
    border: 1px solid color-mix(in srgb, var(--ai) 45%, var(--line));
    border-radius: var(--radius-lg);
    background: var(--raised);
    font-size: var(--text-sm);
  }

  .head,
  li,
  .foot {
    padding: var(--space-3);
  }

  li,
  .foot {
    --gap: var(--space-2);
    border-top: 1px solid var(--line);
  }

  /* A long card's question stays in view. */
  .head {
    position: sticky;
    top: 0;
    margin-bottom: -1px;
    border-bottom: 1px solid var(--line);
    border-radius: var(--radius-lg) var(--radius-lg) 0 0;
    background: var(--raised);
  }

  .title {
    color: var(--ai);
    font-size: var(--text-md);
    font-weight: 600;
  }

  .summary {
    font-weight: 500;
    overflow-wrap: anywhere;
  }

  .refused,
  .falls {
    color: var(--ink-faint);
    text-decoration: line-through;
  }

  .tally {
    flex: 1;
  }

  .buttons {
    justify-content: flex-end;
  }

  .card .buttons :global([aria-pressed='true']) {
    border-color: var(--accent);
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
