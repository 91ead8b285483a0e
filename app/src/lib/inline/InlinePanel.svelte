<script lang="ts">
  import { editorJson } from '@inkwarden/protocol/document'
  import Sparkles from '@lucide/svelte/icons/sparkles'
  import X from '@lucide/svelte/icons/x'
  import { onDestroy } from 'svelte'
  import ActivityLine from '../chat/ActivityLine.svelte'
  import type { Page } from '../editor/page.svelte'
  import { createProse } from '../editor/prose/create'
  import { beside } from '../editor/tools/floating'
  import { Button, ErrorNotice, IconButton } from '../ui'
  import Wishes from './Wishes.svelte'
  import { titleOf } from './wishes'

  let { page }: { page: Page } = $props()
  const inline = $derived(page.inline)
  const { stage, wish, answer, draft, placing } = $derived(inline)
  const error = $derived(stage === 'written' ? (placing.error ?? answer.error) : undefined)
  const end = $derived(inline.span?.to ?? page.state.selection.to)
  let panel: HTMLElement

  const focusFirst = (): void =>
    panel.querySelector<HTMLElement>('.wishes button, .verdicts button')?.focus({ preventScroll: true })

  // Once it has been placed, so that the pane scrolls to where it will be.
  function comeIntoView(): () => void {
    const frame = requestAnimationFrame(() => panel.scrollIntoView({ block: 'nearest' }))
    return () => cancelAnimationFrame(frame)
  }

  $effect(() => {
    void inline.summons
    focusFirst()
    return comeIntoView()
  })

  // A writer who has gone back to the text while it wrote is left there.
  $effect(() => {
    if (stage !== 'written') return
    if (document.activeElement !== document.body && !panel.contains(document.activeElement)) return
    focusFirst()
    return comeIntoView()
  })

  onDestroy(() => inline.dismiss())

  function close(): void {
    page.editor.view.focus()
    inline.dismiss()
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Escape') return
    event.preventDefault()
    if (stage === 'writing') inline.stop()
    else close()
  }

  function closeUnchosen({ target }: Event): void {
    if (stage === 'choosing' && !panel.contains(target as Node)) inline.dismiss()
  }

  function showDraft(element: HTMLElement): () => void {
    const blocks = draft?.blocks.filter(({ type, content }) => type !== 'paragraph' || content?.length)
    const reader = createProse(element, {
      content: { type: 'doc', content: blocks?.map(editorJson) },
      editable: false,
      editorProps: {
        attributes: { class: 'prose', role: 'document', 'aria-label': 'New text' },
        handleDOMEvents: { click: (_view, event) => event.preventDefault() },
      },
    })
    return () => reader.destroy()
  }

  function keepAtEnd(element: HTMLElement): void {
    if (stage === 'writing' && answer.text) element.scrollTop = element.scrollHeight
  }
</script>

<svelte:document onpointerdown={closeUnchosen} />

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<div
  bind:this={panel}
  class="over-text panel stack"
  role="group"
  aria-label="Write with AI"
  {onkeydown}
  {@attach beside(page, () => ({ from: end, to: end }), 'bottom', { column: true })}
>
  <div class="head row">
    <Sparkles size={14} />
    <p>{stage === 'choosing' || !wish ? 'Write with AI' : titleOf(wish)}</p>
    <IconButton icon={X} label="Close" onclick={close} />
  </div>

  {#if stage === 'choosing'}
    <Wishes {inline} selected={!page.state.selection.empty} />
  {:else}
    {#if draft || answer.text}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="answer" tabindex="0" {@attach keepAtEnd}>
        {#if draft}<div {@attach showDraft}></div>{:else}<p dir="auto">{answer.text}</p>{/if}
      </div>
    {/if}
    <ErrorNotice {error}>
      {#snippet actions()}
        {#if error?.code === 'no_model' || error?.code === 'no_credits' || error?.code.startsWith('model_')}
          <Button size="sm" onclick={() => page.project.showSettings('ai')}>AI settings</Button>
        {/if}
      {/snippet}
    </ErrorNotice>
    {#if stage === 'written' && !error && !(draft && answer.whole)}
      <p class="hint" role="status">{draft ? 'This is unfinished.' : 'Nothing was written.'}</p>
    {/if}
    {#each answer.shortened as sentence (sentence)}<p class="hint">{sentence}</p>{/each}
    <div class="verdicts row">
      {#if stage === 'writing'}
        <ActivityLine activity={answer.activity} />
        <Button size="sm" class="last" onclick={() => inline.stop()}>Stop</Button>
      {:else}
        {#if draft}
          <Button size="sm" variant="primary" disabled={placing.busy} onclick={() => inline.accept()}>
            {wish?.action === 'continue' ? 'Insert' : 'Replace'}
          </Button>
          <Button size="sm" busy={placing.busy} onclick={() => inline.suggest()}>Suggest</Button>
        {/if}
        <Button size="sm" variant="ghost" onclick={() => inline.retry()}>Try again</Button>
        <Button size="sm" variant="ghost" class="last" onclick={close}>Discard</Button>
      {/if}
    </div>
  {/if}
</div>

<style>
  div.panel.over-text {
    --gap: var(--space-2);
    width: 100%;
    padding: var(--space-1) var(--space-4) var(--space-3);
    scroll-margin: var(--space-5);
  }

  .head {
    margin-inline-end: calc(-1 * var(--space-3));
    color: var(--ai);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  .head p {
    flex: 1;
  }

  .answer {
    --text-book: 1rem;
    max-height: min(20rem, 40vh);
    overflow-y: auto;
    font: var(--text-book) / var(--leading-book) var(--font-book);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .answer :global(.prose > :last-child) {
    margin-bottom: 0;
  }

  .verdicts {
    flex-wrap: wrap;
  }

  .verdicts :global(.last) {
    margin-inline-start: auto;
  }
</style>
