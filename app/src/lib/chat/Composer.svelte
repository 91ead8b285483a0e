<script lang="ts">
  import { limits, storyAsOf } from '@inkwarden/protocol'
  import ArrowUp from '@lucide/svelte/icons/arrow-up'
  import EyeOff from '@lucide/svelte/icons/eye-off'
  import FileText from '@lucide/svelte/icons/file-text'
  import Square from '@lucide/svelte/icons/square'
  import X from '@lucide/svelte/icons/x'
  import { tick, untrack } from 'svelte'
  import { modelState } from '../models/model-state.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button } from '../ui'
  import { count } from '../wording'
  import type { Addressee, Enclosed } from './addressee'
  import { Chats } from './chats.svelte'
  import Failure from './Failure.svelte'
  import { mentionedIn, withMention } from './mentions'
  import MessageBox from './MessageBox.svelte'
  import ModeMenu from './ModeMenu.svelte'
  import { modeLooks, type ModeChoice } from './modes'

  interface Props {
    conversation: Addressee
    mode: ModeChoice
    /** In place of the mode's own. */
    prompt?: string
    onsend: (enclosed: Enclosed) => void
  }

  let { conversation, mode, prompt, onsend }: Props = $props()
  const project = getProject()
  let box: MessageBox

  const notes = $derived(project.story.binder.map(({ note }) => note))
  const mentions = $derived(mentionedIn(conversation.draft, notes, conversation.picked))
  const message = $derived(conversation.draft.trim())
  const horizon = $derived(conversation.horizon)
  const horizonTitle = $derived(project.story.find('release', horizon)?.title ?? 'a removed release')

  /** What the person took off the message. Another note or another selection brings the chip back. */
  let removed: string | undefined = $state()
  const onPage = $derived(`${project.openNoteId} ${project.selection}`)
  const readable = $derived(horizon ? storyAsOf(project.story, horizon) : project.story)
  const note = $derived(removed === onPage ? undefined : readable.findNote(project.openNoteId))
  const selection = $derived(
    note && mode !== 'desk' && project.selection.trim() ? project.selection : undefined,
  )

  const refusal = $derived.by(() => {
    const over = message.length - limits.message
    if (over > 0) return `Too long by ${count(over, 'character')}. Put the text in a note and mention it.`
    if (mentions.length > limits.mentions)
      return `Mention at most ${limits.mentions} notes, not ${mentions.length}.`
    return undefined
  })
  const sendable = $derived(message !== '' && !refusal && !conversation.busy && conversation.loaded)

  $effect(() => {
    const offered = project.chatDraft
    if (offered) untrack(() => void take(offered))
  })

  /** Whatever was typed already stays, ahead of it. */
  async function take({ text, mentions: ids = [] }: NonNullable<typeof project.chatDraft>): Promise<void> {
    project.chatDraft = undefined
    conversation.picked.push(...ids)
    const offered = notes.filter(({ id }) => ids.includes(id)).reduce(withMention, text)
    conversation.draft = [conversation.draft.trimEnd(), offered].filter(Boolean).join('\n')
    await tick()
    box?.focusEnd()
  }

  function send(): void {
    if (!sendable) return
    box.focus()
    onsend({ mentions, openNote: note?.id, selection: selection?.slice(0, limits.selection) })
  }

  function stop(event: MouseEvent): void {
    // Stop takes the place of Send, so it gets the second half of a double click.
    if (event.detail > 1) return
    box.focus()
    void conversation.stop?.()
  }

  function removeChip(): void {
    removed = onPage
    box.focus()
  }
</script>

{#snippet retry()}
  {#if sendable && conversation.draftRefused}<Button size="sm" onclick={send}>Try again</Button>{/if}
  {#if /model|credits|address/.test(conversation.error?.code ?? '')}
    <Button size="sm" variant="ghost" onclick={() => project.showSettings('ai')}>AI settings</Button>
  {/if}
{/snippet}

<Failure error={conversation.error} actions={retry} />
<div class="composer">
  {#if note}
    <div class="row chip" role="group" aria-label="Sent with your message">
      <FileText size={13} />
      <span class="truncate">{note.title}</span>
      {#if selection}
        <span class="selection" title={selection.slice(0, 300)}>
          {selection.length > limits.selection ? 'start of selection' : 'selection'}
        </span>
      {/if}
      <button type="button" aria-label="Do not send “{note.title}”" title="Do not send" onclick={removeChip}>
        <X size={13} />
      </button>
    </div>
  {/if}
  <MessageBox
    bind:this={box}
    bind:value={conversation.draft}
    placeholder="{prompt ?? modeLooks[horizon ? 'ask' : mode].prompt}. @ mentions a note."
    {notes}
    onpick={({ id }) => conversation.picked.push(id)}
    onsend={send}
  />
  {#if refusal}<p class="refusal" role="alert">{refusal}</p>{/if}
  <div class="row bar">
    {#if horizon}
      <p class="row horizon" title="This chat only reads, and only what is revealed by then">
        <EyeOff size={14} /><span class="truncate">Ask, as of {horizonTitle}</span>
      </p>
    {:else if !project.onBranch}
      <ModeMenu {mode} onchoose={(choice) => Chats.of(project).choose(choice, mode, conversation)} />
    {/if}
    <button
      type="button"
      class="model truncate"
      title="Change the model"
      onclick={() => project.showSettings('ai')}
    >
      {modelState.choice?.model}
    </button>
    {#if conversation.busy}
      <Button size="sm" icon={Square} onclick={stop}>Stop</Button>
    {:else}
      <Button size="sm" variant="primary" icon={ArrowUp} disabled={!sendable} onclick={send}>Send</Button>
    {/if}
  </div>
</div>

<style>
  .composer {
    position: relative;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-lg);
    background: var(--raised);
  }

  .composer:has(:global(textarea:focus)) {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }

  .chip {
    gap: var(--space-1);
    width: fit-content;
    max-width: calc(100% - 2 * var(--space-2));
    margin: var(--space-2) var(--space-2) 0;
    padding-left: var(--space-2);
    border-radius: var(--radius);
    background: var(--hover);
    color: var(--ink-soft);
    font-size: var(--text-xs);
  }

  .selection {
    flex: none;
    color: var(--ink-faint);
  }

  .selection::before {
    content: '· ';
  }

  .chip button {
    display: grid;
    flex: none;
    place-items: center;
    width: 1.5rem;
    height: 1.5rem;
    border-radius: var(--radius);
  }

  .refusal {
    padding-inline: var(--space-3);
    color: var(--danger);
    font-size: var(--text-sm);
  }

  .bar {
    padding: var(--space-1) var(--space-2) var(--space-2) var(--space-1);
  }

  .horizon {
    gap: var(--space-1);
    min-width: 0;
    padding-left: var(--space-2);
    color: var(--ink-soft);
    font-size: var(--text-sm);
  }

  .model {
    flex-shrink: 100;
    min-height: var(--control-sm);
    margin-left: auto;
    color: var(--ink-faint);
    font-size: var(--text-xs);
  }

  .model:hover {
    color: var(--ink);
  }
</style>
