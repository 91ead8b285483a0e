<script lang="ts">
  import type { Chat } from '@inkwarden/protocol'
  import MessagesSquare from '@lucide/svelte/icons/messages-square'
  import { onMount } from 'svelte'
  import SessionList from '../desk/SessionList.svelte'
  import { Jobs } from '../jobs/jobs.svelte'
  import { getProject } from '../project/project.svelte'
  import { Confirm, EmptyState, ErrorNotice, Spinner, Task } from '../ui'
  import { moment } from '../wording'
  import type { Chats } from './chats.svelte'
  import HistoryRow from './HistoryRow.svelte'

  let { chats, onopen }: { chats: Chats; onopen: (id: string) => void } = $props()
  const project = getProject()
  const jobs = Jobs.of(project)
  const loading = new Task()
  let doomed: Chat | undefined = $state.raw()

  onMount(() => void loading.run(() => chats.loadList()))
</script>

<div class="list">
  <ErrorNotice error={loading.error} />
  {#if chats.list?.length === 0}
    <EmptyState icon={MessagesSquare} title="No chats yet">
      Send a message to start one. Only you can see your chats.
    </EmptyState>
  {:else}
    <ul class="plain-list" aria-label="Your chats">
      {#each chats.list ?? [] as chat (chat.id)}
        <HistoryRow
          title={chat.title}
          current={chat.id === project.chatId}
          onopen={() => onopen(chat.id)}
          removal={{ verb: 'Delete', onclick: () => (doomed = chat) }}
        >
          {moment(chat.updatedAt)}
          {#if chat.waiting > 0}<strong>Waiting for your answer</strong>{/if}
          {#if chats.isBusy(chat.id)}<Spinner label="Running" />{/if}
        </HistoryRow>
      {/each}
    </ul>
  {/if}
  {#if jobs.sessions.length > 0}
    <h3 class="hint">Desk sessions</h3>
    <SessionList onopen={(id) => project.openSession(id)} />
  {/if}
</div>

{#if doomed}
  {const chat = $derived(doomed)}
  <Confirm
    title="Delete this chat?"
    action="Delete"
    onconfirm={() => chats.delete(chat.id)}
    onclose={() => (doomed = undefined)}
  >
    <p>“{chat.title}” will be gone for good. Its changes stay in your notes, and Undo run goes with it.</p>
  </Confirm>
{/if}

<style>
  .list {
    padding: var(--space-2);
  }

  h3 {
    padding: var(--space-4) var(--space-2) var(--space-1);
    font-weight: 500;
  }
</style>
