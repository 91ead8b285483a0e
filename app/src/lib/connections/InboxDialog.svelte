<!-- @component The cards of outside clients that wait for an answer, how each client stands, and their runs. -->
<script lang="ts">
  import { resolve } from '$app/paths'
  import InboxIcon from '@lucide/svelte/icons/inbox'
  import { Button, Dialog, EmptyState, ErrorNotice, Spinner } from '../ui'
  import type { InboxState } from './inbox.svelte'
  import OutsideRun from './OutsideRun.svelte'
  import Standing from './Standing.svelte'
  import WaitingCards from './WaitingCards.svelte'

  interface Props {
    inbox: InboxState
    /** The card that a link led to. */
    sought: string | null
    onclose: () => void
  }

  let { inbox, sought, onclose }: Props = $props()
  const contents = $derived(inbox.contents)
</script>

<Dialog title="Inbox" size="lg" {onclose}>
  <div class="stack sections">
    <ErrorNotice error={inbox.error}>
      {#snippet actions()}<Button size="sm" onclick={() => inbox.refresh()}>Try again</Button>{/snippet}
    </ErrorNotice>
    {#if !contents}
      {#if !inbox.error}<Spinner label="Loading" />{/if}
    {:else if contents.runs.length === 0}
      <EmptyState icon={InboxIcon} title="Nothing yet">
        When a connected client works in this project, its changes and its requests appear here.
        {#snippet actions()}<a href={resolve('/connections')}>Manage connections</a>{/snippet}
      </EmptyState>
    {:else}
      <WaitingCards {inbox} {sought} />

      <section class="stack">
        <div class="row heading">
          <h3>Connections</h3>
          <a href={resolve('/connections')}>Manage</a>
        </div>
        {#each contents.connections as connection (connection.id)}
          <Standing {connection} onreset={() => inbox.reset(connection.id)} />
        {:else}
          <p class="hint">No client is connected to this project now.</p>
        {/each}
      </section>

      <section class="stack">
        <h3>Runs</h3>
        {#each contents.runs as run (run.id)}<OutsideRun {inbox} {run} />{/each}
        {#if contents.more}
          <div><Button size="sm" onclick={() => inbox.showEarlier()}>Show earlier runs</Button></div>
        {/if}
      </section>
    {/if}
  </div>
</Dialog>

<style>
  .sections {
    gap: var(--space-6);
  }

  section {
    gap: var(--space-3);
  }

  .heading {
    justify-content: space-between;
  }

  .heading a {
    font-size: var(--text-sm);
  }
</style>
