<!-- @component Opens the inbox and counts the cards in it. `?inbox=CARD` in the address opens it at that card. -->
<script lang="ts">
  import { goto } from '$app/navigation'
  import { page } from '$app/state'
  import { canEdit } from '@inkwarden/protocol/rules'
  import Inbox from '@lucide/svelte/icons/inbox'
  import { untrack } from 'svelte'
  import { getProject } from '../project/project.svelte'
  import { IconButton } from '../ui'
  import { count, figure } from '../wording'
  import { InboxState } from './inbox.svelte'
  import InboxDialog from './InboxDialog.svelte'

  const project = getProject()
  const inbox = new InboxState(project)
  const allowed = $derived(canEdit(project.access.role))
  const linked = $derived(page.url.searchParams.get('inbox'))
  const waiting = $derived(inbox.waiting > 0 ? `${count(inbox.waiting, 'change')} to approve` : '')

  $effect(() => (allowed ? untrack(() => inbox.follow()) : undefined))
  $effect(() => {
    if (allowed && linked !== null) untrack(() => inbox.show())
  })

  function close(): void {
    inbox.close()
    if (linked === null) return
    const url = new URL(page.url)
    url.searchParams.delete('inbox')
    // eslint-disable-next-line svelte/no-navigation-without-resolve -- only the query of this page changes
    void goto(url, { replaceState: true, keepFocus: true, noScroll: true })
  }
</script>

{#if allowed && inbox.used}
  <div class="inbox">
    <IconButton icon={Inbox} label={waiting ? `Inbox: ${waiting}` : 'Inbox'} onclick={() => inbox.show()} />
    {#if waiting}<span class="badge" aria-hidden="true">{figure(inbox.waiting)}</span>{/if}
    <span class="visually-hidden" aria-live="polite">{waiting}</span>
  </div>
{/if}
{#if allowed && inbox.open}<InboxDialog {inbox} sought={linked} onclose={close} />{/if}

<style>
  .inbox {
    position: relative;
    display: flex;
    flex: none;
  }

  .badge {
    position: absolute;
    top: -3px;
    right: -3px;
    min-width: 1rem;
    padding-inline: 0.25rem;
    border-radius: 0.5rem;
    background: var(--ai);
    color: var(--paper);
    font-size: 0.6875rem;
    font-weight: 600;
    line-height: 1rem;
    text-align: center;
    pointer-events: none;
  }
</style>
