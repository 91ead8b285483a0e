<script lang="ts">
  import type { Chat } from '@inkwarden/protocol'
  import MessagesSquare from '@lucide/svelte/icons/messages-square'
  import Trash from '@lucide/svelte/icons/trash-2'
  import { onMount } from 'svelte'
  import SessionList from '../desk/SessionList.svelte'
  import { Jobs } from '../jobs/jobs.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, Dialog, EmptyState, ErrorNotice, IconButton, Spinner, Task } from '../ui'
  import { moment } from '../wording'
  import type { Chats } from './chats.svelte'

  let { chats, onopen }: { chats: Chats; onopen: (id: string) => void } = $props()
  const project = getProject()
  const jobs = Jobs.of(project)
  const loading = new Task()
  const deleting = new Task()
  let doomed: Chat | undefined = $state.raw()

  onMount(() => void loading.run(() => chats.loadList()))

  function close(): void {
    doomed = deleting.error = undefined
  }

  async function confirm(): Promise<void> {
    const chat = doomed
    if (chat && (await deleting.run(() => chats.delete(chat.id)))) close()
  }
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
        <li class={['row', { current: chat.id === project.chatId }]}>
          <button type="button" aria-current={chat.id === project.chatId} onclick={() => onopen(chat.id)}>
            <span class="truncate">{chat.title}</span>
            <span class="row when">
              {moment(chat.updatedAt)}
              {#if chat.waiting > 0}<span class="waiting">Waiting for your answer</span>{/if}
              {#if chats.isBusy(chat.id)}<Spinner label="Running" />{/if}
            </span>
          </button>
          <IconButton icon={Trash} label="Delete “{chat.title}”" onclick={() => (doomed = chat)} />
        </li>
      {/each}
    </ul>
  {/if}
  {#if jobs.sessions.length > 0}
    <h3 class="hint">Desk sessions</h3>
    <SessionList onopen={(id) => project.openSession(id)} />
  {/if}
</div>

{#if doomed}
  <Dialog title="Delete this chat?" onclose={close}>
    <p>“{doomed.title}” will be gone for good. Its changes stay in your notes, and Undo run goes with it.</p>
    <ErrorNotice error={deleting.error} />
    {#snippet actions()}
      <Button onclick={close}>Cancel</Button>
      <Button variant="danger" busy={deleting.busy} onclick={confirm}>Delete</Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  .list {
    padding: var(--space-2);
  }

  h3 {
    padding: var(--space-4) var(--space-2) var(--space-1);
    font-weight: 500;
  }

  li {
    padding-right: var(--space-1);
    border-radius: var(--radius);
  }

  li:hover {
    background: var(--hover);
  }

  li.current {
    background: var(--accent-soft);
  }

  button {
    display: grid;
    flex: 1;
    min-width: 0;
    padding: var(--space-2);
    text-align: left;
  }

  .when {
    color: var(--ink-faint);
    font-size: var(--text-xs);
  }

  .waiting {
    color: var(--ai);
    font-weight: 500;
  }

  p {
    overflow-wrap: anywhere;
  }
</style>
