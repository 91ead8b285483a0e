<script lang="ts">
  import type { Card, CardLine, UndoReport } from '@inkwarden/protocol'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import Redo from '@lucide/svelte/icons/redo-2'
  import Undo from '@lucide/svelte/icons/undo-2'
  import { Button, ErrorNotice, IconButton, Task } from '../ui'
  import { count } from '../wording'
  import Aftermath from './Aftermath.svelte'
  import Findings from './Findings.svelte'
  import LinePreview from './LinePreview.svelte'

  interface Props {
    /** All of a run's cards. Those that changed nothing are not shown. */
    cards: Card[]
    /** Nothing can be undone while the run is going. */
    stopped?: boolean
    /** Without a card, the whole run. */
    onreverse: (direction: 'undo' | 'redo', cardId?: string) => Promise<UndoReport>
  }

  let { cards: all, stopped = true, onreverse }: Props = $props()
  const task = new Task()
  /** Of the last undo or redo. */
  let report: UndoReport | undefined = $state.raw()

  /** A plan changes no note, and is removed where its job is shown. */
  const changing = ({ declined, command }: CardLine): boolean => !declined && command !== 'job.plan'
  const cards = $derived(
    all.filter(({ state, lines }) => (state === 'applied' || state === 'undone') && lines.some(changing)),
  )
  const undone = $derived(cards.every(({ state }) => state === 'undone'))
  const changes = $derived(cards.flatMap(({ lines }) => lines).filter(changing).length)
  const heading = $derived.by(() => {
    if (undone) return 'Undone'
    return count(changes, 'change') + (cards.some(({ state }) => state === 'undone') ? ', partly undone' : '')
  })

  function reverse(redo: boolean, card?: string): void {
    if (task.busy) return
    void task.run(async () => {
      const reversal = await onreverse(redo ? 'redo' : 'undo', card)
      // A card that stands shows its own findings.
      const shown = cards.flatMap(({ findings }) => findings.map(({ message }) => message))
      report = { ...reversal, findings: reversal.findings?.filter(({ message }) => !shown.includes(message)) }
    })
  }
</script>

{#if cards.length > 0}
  <div class="changes" role="group" aria-label="Changes">
    <div class="row head">
      <p role="status">{heading}</p>
      {#if stopped}
        <Button
          size="sm"
          variant="ghost"
          icon={undone ? Redo : Undo}
          busy={task.busy}
          onclick={() => reverse(undone)}
        >
          {undone ? 'Redo' : 'Undo run'}
        </Button>
      {/if}
    </div>
    <ul class="plain-list">
      {#each cards as card (card.id)}
        {const lines = $derived(card.lines.filter(changing))}
        {const redo = $derived(card.state === 'undone')}
        <li class={card.state}>
          <div class="lines">
            {#each lines as line, index (index)}
              {#if line.diff?.length || line.fields?.length || line.impact?.length}
                <details>
                  <summary class="line">
                    <ChevronRight size={14} />
                    <span>
                      {line.summary}{#if line.suggested}<span class="tag">suggested</span>{/if}
                    </span>
                  </summary>
                  <div class="stack preview"><LinePreview preview={line} /></div>
                </details>
              {:else}
                <p class="line bare"><span>{line.summary}</span></p>
              {/if}
            {/each}
            {#if !redo}<Findings findings={card.findings} />{/if}
          </div>
          {#if stopped && cards.length > 1}
            <IconButton
              icon={redo ? Redo : Undo}
              label="{redo ? 'Redo' : 'Undo'}: {lines.map((line) => line.summary).join('; ')}"
              onclick={() => reverse(redo, card.id)}
            />
          {/if}
        </li>
      {/each}
    </ul>
  </div>
  <Aftermath {report} />
  <ErrorNotice error={task.error} />
{/if}

<style>
  .changes {
    padding: var(--space-1) var(--space-1) var(--space-1) var(--space-3);
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--raised);
    font-size: var(--text-sm);
  }

  .head {
    justify-content: space-between;
    min-height: var(--control-sm);
    font-weight: 500;
  }

  li {
    display: flex;
    align-items: start;
    color: var(--ink-soft);
  }

  .lines {
    flex: 1;
    min-width: 0;
    padding-right: var(--space-2);
  }

  .line {
    display: flex;
    gap: var(--space-1);
    padding-block: var(--space-1);
    overflow-wrap: anywhere;
  }

  .bare,
  .preview {
    padding-left: calc(14px + var(--space-1));
  }

  summary {
    cursor: pointer;
  }

  summary :global(svg) {
    height: 1lh;
  }

  [open] summary :global(svg) {
    rotate: 90deg;
  }

  .preview {
    --gap: var(--space-2);
    padding-bottom: var(--space-2);
  }

  .tag {
    display: inline-block;
    margin-left: 0.5em;
    color: var(--ai);
    font-size: var(--text-xs);
  }

  .undone .line > span {
    color: var(--ink-faint);
    text-decoration: line-through;
  }
</style>
