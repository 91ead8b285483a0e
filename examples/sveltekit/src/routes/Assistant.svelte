<script lang="ts">
  import { invalidateAll } from '$app/navigation'
  import { ServerChat } from '@inkwarden/agent-client/svelte'
  import type { Run } from '@inkwarden/protocol'
  import { onMount, untrack } from 'svelte'

  const props: { projectId: string; stored?: { id: string; runs: Run[] } } = $props()
  const { projectId, stored } = untrack(() => ({ ...props }))

  // Made in the component: on the server, a chat at the top of a module would be shared by every visitor.
  const chat = new ServerChat({ url: '/inkwarden', projectId, chatId: stored?.id })
  chat.load(stored?.runs ?? [])

  let draft = $state('')
  let problem = $state('')
  let ready = $state(false)
  onMount(() => {
    ready = true
    return chat.follow()
  })

  async function send(event: SubmitEvent) {
    event.preventDefault()
    if (await chat.send(draft, { mode: 'suggest' })) draft = ''
  }

  /** Shows what an answer or an undo did to the scenes, or why it failed. */
  function show(change: Promise<unknown>) {
    problem = ''
    change.then(invalidateAll, (error: Error) => (problem = error.message))
  }
</script>

{#each chat.turns as turn (turn.id)}
  <h2>{turn.message}</h2>
  {#each turn.transcript.parts as part, index (index)}
    {#if part.type === 'text'}<p>{part.text}</p>{/if}
  {/each}
  {#each turn.run.cards as card (card.id)}
    <fieldset disabled={!ready}>
      <legend>Change: {card.state}</legend>
      {#each card.lines as line, index (index)}
        <p>{line.summary}</p>
        {#each line.fields as { name, before, after } (name)}<p>{name}: {before} → {after}</p>{/each}
        {#each line.diff as { kind, text }, index (index)}
          <svelte:element this={{ same: 'span', removed: 'del', added: 'ins' }[kind]}>{text}</svelte:element>
        {/each}
        {#each line.impact as impact (impact)}<p>{impact}</p>{/each}
      {/each}
      {#if card.state === 'waiting'}
        <button onclick={() => show(chat.answer(card, true))}>Allow</button>
        <button onclick={() => show(chat.answer(card, false))}>Decline</button>
      {:else if card.state === 'applied' && !chat.busy}
        <button onclick={() => show(chat.undo(turn, card.id))}>Undo</button>
      {/if}
    </fieldset>
  {/each}
  {#if turn.error}<p role="alert">{turn.error.message} {turn.error.remedy}</p>{/if}
{/each}

<p role="alert">{problem || chat.error?.message}</p>
<form onsubmit={send}>
  <input aria-label="Message" bind:value={draft} disabled={!ready} />
  <button disabled={!ready || chat.busy}>Send</button>
  {#if chat.busy}<button type="button" onclick={() => chat.stop()}>Stop</button>{/if}
</form>
