<script lang="ts">
  import type { ErrorBody } from '@inkwarden/protocol/run'
  import History from '@lucide/svelte/icons/history'
  import Sparkles from '@lucide/svelte/icons/sparkles'
  import SquarePen from '@lucide/svelte/icons/square-pen'
  import { onMount, tick, untrack } from 'svelte'
  import HorizonPicker from '../horizon/HorizonPicker.svelte'
  import JobTray from '../jobs/JobTray.svelte'
  import AiSetup from '../models/AiSetup.svelte'
  import { modelState } from '../models/model-state.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, EmptyState, ErrorNotice, IconButton, Notice, Spinner } from '../ui'
  import BriefOffer from './BriefOffer.svelte'
  import ChatList from './ChatList.svelte'
  import { Chats } from './chats.svelte'
  import ChatWariness from './ChatWariness.svelte'
  import Composer from './Composer.svelte'
  import Feed from './Feed.svelte'
  import PanelFrame from './PanelFrame.svelte'
  import TourGuide from './TourGuide.svelte'
  import TourOffer from './TourOffer.svelte'

  let { modelError, loadModel }: { modelError?: ErrorBody; loadModel: () => void } = $props()
  const project = getProject()
  const chats = Chats.of(project)

  let frame: PanelFrame | undefined = $state()
  let listing = $state(false)

  const conversation = $derived(chats.get(project.chatId))
  const empty = $derived(conversation.turns.length === 0 && conversation.pending === undefined)
  const touring = $derived(conversation.turns[0]?.run.tour ?? false)
  const waiting = $derived(chats.list?.find(({ id, waiting }) => waiting > 0 && id !== conversation.id))
  const title = $derived(chats.list?.find(({ id }) => id === conversation.id)?.title)

  onMount(() => chats.follow())

  $effect(() => {
    const shown = conversation
    untrack(() => void shown.reload())
  })

  $effect(() => {
    if (project.chatDraft) listing = false
  })

  $effect(() => {
    if (project.chatId) listing = false
  })

  const takeFocus = () => frame?.takeFocus()

  async function open(id: string | undefined): Promise<void> {
    chats.atDesk.value = false
    await project.openChat(id)
    listing = false
    await tick()
    takeFocus()
  }
</script>

{#snippet buttons()}
  <IconButton icon={History} label="All chats" aria-pressed={listing} onclick={() => (listing = !listing)} />
  <IconButton icon={SquarePen} label="New chat" onclick={() => open(undefined)} />
{/snippet}

<PanelFrame
  bind:this={frame}
  title={listing ? 'Your chats' : project.chatId ? (title ?? 'Chat') : 'New chat'}
  {buttons}
>
  {#if waiting && !listing}
    <div class="elsewhere">
      <Notice>
        “{waiting.title}” is waiting for your answer.
        {#snippet actions()}<Button size="sm" onclick={() => open(waiting?.id)}>Review</Button>{/snippet}
      </Notice>
    </div>
  {/if}

  <div class="body">
    {#if listing}
      <ChatList {chats} onopen={open} />
    {:else if !empty}
      {#key conversation}<Feed {conversation} onleave={takeFocus} />{/key}
    {:else}
      <div class="stack start">
        {#if conversation.problem}
          <ErrorNotice error={conversation.problem}>
            {#snippet actions()}
              {#if conversation.problem?.code === 'not_found'}
                <Button size="sm" onclick={() => open(undefined)}>Start a new chat</Button>
              {:else}
                <Button size="sm" onclick={() => conversation.reload()}>Try again</Button>
              {/if}
            {/snippet}
          </ErrorNotice>
        {:else if modelState.choice === undefined && modelError}
          <ErrorNotice error={modelError}>
            {#snippet actions()}<Button size="sm" onclick={loadModel}>Try again</Button>{/snippet}
          </ErrorNotice>
        {:else if modelState.choice === undefined || !conversation.loaded}
          <div class="loading"><Spinner label="Loading the chat" /></div>
        {:else if modelState.choice === null}
          <TourOffer {conversation} onleave={takeFocus} />
          <p class="lead">Choose a model for the agent</p>
          <AiSetup />
        {:else}
          <EmptyState icon={Sparkles} title="Work on your story together">
            Ask what a character knows, have a scene tightened, or draft the next one. You can undo anything
            it does.
          </EmptyState>
          <BriefOffer />
          {#if project.story.releases.length > 0}
            <div class="stack horizon">
              <HorizonPicker bind:value={conversation.chosenHorizon} />
              <p class="hint">
                {conversation.horizon
                  ? 'This chat will only answer questions, from the text that is out by then. It gets no synopses, fields or comments.'
                  : 'Choose a release for a chat that knows only what a reader does.'}
              </p>
            </div>
          {/if}
        {/if}
      </div>
    {/if}
  </div>

  {#if !listing}
    <JobTray onleave={takeFocus} />
    <div class="stack foot">
      {#if touring}
        <TourGuide {conversation} onend={() => open(undefined)} />
      {:else if modelState.choice}
        {#if chats.mode.value === 'auto' && !conversation.horizon}
          {#key conversation}<ChatWariness {conversation} />{/key}
        {/if}
        <Composer
          {conversation}
          mode={chats.mode.value}
          onsend={(enclosed) => conversation.sendDraft({ ...enclosed, mode: chats.mode.value })}
        />
      {:else}
        <ErrorNotice error={conversation.error} />
        {#if modelState.choice === null && conversation.turns.length > 0}
          <Button onclick={() => project.showSettings('ai')}>Choose a model to chat here</Button>
        {/if}
      {/if}
    </div>
  {/if}
</PanelFrame>

<style>
  .elsewhere {
    padding: var(--space-3) var(--margin) 0;
  }

  .start {
    padding: var(--space-4) var(--margin);
  }

  .horizon {
    --gap: var(--space-2);
    padding-top: var(--space-4);
    border-top: 1px solid var(--line);
  }

  .loading {
    padding: var(--space-7);
    color: var(--ink-faint);
    text-align: center;
  }

  .lead {
    font: 500 var(--text-lg) / 1.4 var(--font-book);
  }
</style>
