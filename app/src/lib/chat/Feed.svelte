<script lang="ts">
  import ActivityLine from './ActivityLine.svelte'
  import type { Conversation } from './conversation.svelte'
  import Log from './Log.svelte'
  import Request from './Request.svelte'
  import TurnView from './TurnView.svelte'

  let { conversation, onleave }: { conversation: Conversation; onleave: () => void } = $props()
  let log: Log

  $effect(() => {
    if (conversation.pending !== undefined) log.followAgain()
  })
</script>

<Log bind:this={log} label="Conversation">
  {#each conversation.turns as turn (turn.id)}<TurnView {conversation} {turn} {onleave} />{/each}
  {#if conversation.pending !== undefined}
    <div class="stack pending">
      <Request message={conversation.pending} />
      <ActivityLine />
    </div>
  {/if}
</Log>

<style>
  .pending {
    --gap: var(--space-3);
  }
</style>
