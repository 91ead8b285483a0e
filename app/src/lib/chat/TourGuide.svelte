<script lang="ts">
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice } from '../ui'
  import type { Conversation } from './conversation.svelte'
  import { takeStop, tourStops } from './tour'

  let { conversation, onend }: { conversation: Conversation; onend: () => void } = $props()
  const project = getProject()

  /** All of this follows from the chat, so the tour keeps its place through a reload. */
  const turn = $derived(conversation.turns.at(-1))
  const index = $derived(tourStops.findIndex(({ message }) => message === turn?.message))
  const next = $derived(tourStops[index + 1])
  const changed = $derived(
    conversation.turns.some(({ run }) => run.cards.some(({ state }) => state === 'applied')),
  )
  const waiting = $derived(turn?.state === 'waiting')
  const resting = $derived(!conversation.busy && !waiting)

  const guidance = $derived.by(() => {
    if (conversation.busy) return 'Each line above is a real tool call, checked by the server.'
    if (waiting) return 'The run has stopped on a card. Nothing is trashed unless you press Allow.'
    if (next) return next.invitation
    if (changed)
      return 'Last, press Undo run under each answer that changed something. Your own typing would stay.'
    return 'The sample is as it was. To ask your own questions, choose a model.'
  })

  function advance(): void {
    if (next) void takeStop(next, conversation, project)
    else onend()
  }
</script>

<ErrorNotice error={conversation.error} />
<div class="stack" role="group" aria-label="Tour">
  <p class="label">Tour · scripted model, real tools</p>
  <p role="status">{guidance}</p>
  <div class="row">
    {#if next || (resting && !changed)}
      <Button size="sm" variant="primary" busy={!resting} onclick={advance}>
        {next?.action ?? 'Choose a model'}
      </Button>
    {/if}
    <span class="end"><Button size="sm" variant="ghost" onclick={onend}>End the tour</Button></span>
  </div>
</div>

<style>
  .stack {
    --gap: var(--space-2);
    padding: var(--space-3);
    border-radius: var(--radius-lg);
    background: var(--ai-soft);
    font-size: var(--text-sm);
  }

  .label {
    color: var(--ai);
    font-size: var(--text-xs);
    font-weight: 600;
  }

  .row {
    flex-wrap: wrap;
  }

  .end {
    margin-left: auto;
  }
</style>
