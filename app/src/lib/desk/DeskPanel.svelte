<script lang="ts">
  import { mainBranch } from '@inkwarden/protocol'
  import History from '@lucide/svelte/icons/history'
  import LampDesk from '@lucide/svelte/icons/lamp-desk'
  import MessageSquare from '@lucide/svelte/icons/message-square'
  import SquarePen from '@lucide/svelte/icons/square-pen'
  import { tick } from 'svelte'
  import { Chats } from '../chat/chats.svelte'
  import Composer from '../chat/Composer.svelte'
  import PanelFrame from '../chat/PanelFrame.svelte'
  import { Jobs } from '../jobs/jobs.svelte'
  import { isActive } from '../jobs/standing'
  import { modelState } from '../models/model-state.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, EmptyState, ErrorNotice, IconButton, Notice } from '../ui'
  import { DeskDraft } from './desk-draft.svelte'
  import SessionList from './SessionList.svelte'
  import SessionStatus from './SessionStatus.svelte'
  import Thread from './Thread.svelte'

  const project = getProject()
  const jobs = Jobs.of(project)
  let frame: PanelFrame | undefined = $state()
  let listing = $state(false)

  const session = $derived(
    project.sessionId === undefined
      ? jobs.sessionOn(project.branchId)
      : jobs.sessions.find(({ id }) => id === project.sessionId),
  )
  const shown = $derived(listing ? undefined : session)
  const shownId = $derived(shown?.id)
  const draft = $derived(DeskDraft.of(project, shownId))
  const onMainWithAi = $derived(project.canUseAi && !project.onBranch)
  /** A new session forks main, and one that exists takes only its own person's words. */
  const listens = $derived(
    shown
      ? project.canUseAi &&
          shown.kind === 'desk' &&
          jobs.isOwn(shown) &&
          (shown.branch?.state ?? 'open') === 'open'
      : onMainWithAi,
  )

  $effect(() => {
    void project.sessionId
    listing = false
  })

  const takeFocus = () => frame?.takeFocus()

  async function open(id: string | undefined): Promise<void> {
    if (id === undefined) Chats.of(project).atDesk.value = true
    await project.openSession(id)
    listing = false
    await tick()
    takeFocus()
  }
</script>

{#snippet buttons()}
  {#if session}
    <IconButton
      icon={History}
      label="All sessions"
      aria-pressed={listing}
      onclick={() => (listing = !listing)}
    />
  {/if}
  {#if onMainWithAi}
    {#if shown}<IconButton icon={SquarePen} label="New session" onclick={() => open(undefined)} />{/if}
    {const chats = Chats.of(project)}
    <IconButton
      icon={MessageSquare}
      label="Back to the chat"
      onclick={() => chats.choose(chats.mode.value, 'desk')}
    />
  {/if}
{/snippet}

<PanelFrame bind:this={frame} title={shown?.title ?? 'The desk'} {buttons}>
  <div class="body">
    {#if shown}
      {#key shownId}<Thread session={shown} draft={listens ? draft : undefined} onleave={takeFocus} />{/key}
    {:else}
      <div class="stack home">
        <ErrorNotice error={jobs.problem} />
        {#if jobs.list && project.sessionId !== undefined && !session}
          <Notice tone="warning">That session has been removed.</Notice>
        {/if}
        {#if onMainWithAi}
          <EmptyState icon={LampDesk} title="For work too big to review line by line">
            The agent plans it in phases and writes on a branch. Your story changes only when you merge. Every
            editor can read a session.
          </EmptyState>
        {/if}
        <SessionList onopen={open} />
      </div>
    {/if}
  </div>

  <div class="stack foot">
    {#if shown}{#key shownId}<SessionStatus session={shown} onleave={takeFocus} />{/key}{/if}
    {#if listens && modelState.choice}
      <Composer
        conversation={draft}
        mode="desk"
        prompt={shown && (isActive(shown) ? 'Steer the next phase' : 'Ask, or give it more')}
        onsend={(enclosed) => draft.sendDraft(enclosed)}
      />
    {:else if listens && modelState.choice === null}
      <Button onclick={() => project.showSettings('ai')}>Choose a model to go on here</Button>
    {:else if project.onBranch && project.canUseAi && !listens}
      <p class="hint">
        Chats and new sessions work on main.
        <button type="button" onclick={() => project.goTo(mainBranch)}>Go there</button>
      </p>
    {/if}
  </div>
</PanelFrame>

<style>
  .home {
    --gap: var(--space-2);
    padding: var(--space-2) calc(var(--margin) - var(--space-2));
  }

  button {
    min-height: 1.5rem;
    text-decoration: underline;
    text-underline-offset: 0.2em;
  }
</style>
