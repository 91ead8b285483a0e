<script lang="ts">
  import { limits } from '@inkwarden/protocol'
  import { onMount, untrack } from 'svelte'
  import InlinePanel from '../inline/InlinePanel.svelte'
  import { getProject } from '../project/project.svelte'
  import Footnotes from './Footnotes.svelte'
  import { Page } from './page.svelte'
  import { highlightAi } from './preferences'
  import type { SharedText } from './prose/create'
  import './prose/prose.css'
  import { relabel } from './prose/reveal'
  import { previewOf } from './prose/suggestions'
  import SuggestionPopover from './SuggestionPopover.svelte'
  import CompletionMenu from './tools/CompletionMenu.svelte'
  import LinkForm from './tools/LinkForm.svelte'
  import SelectionToolbar from './tools/SelectionToolbar.svelte'

  interface Props {
    noteId: string
    text: SharedText
    editable: boolean
    /** The server's text has arrived, or cannot: what is on the page is as current as it will get. */
    current: boolean
  }

  let { noteId, text, editable, current }: Props = $props()

  const longCharacters = 20_000

  const project = getProject()
  let element: HTMLElement
  let page: Page | undefined = $state.raw()

  onMount(() => {
    const opened = (page = new Page(element, text, project, noteId))
    // A tab that was entered before its text had loaded is holding the focus for it.
    if (document.activeElement === element.closest('[role=tabpanel]')) project.sought ??= { noteId }
    return () => opened.destroy()
  })

  $effect(() => {
    if (!page) return
    page.editable = editable
    untrack(() => page?.editor.setEditable(editable, false))
  })

  const releases = $derived(JSON.stringify(project.story.releases))
  $effect(() => {
    void releases
    untrack(() => page && relabel(page.editor.state, page.editor.view.dispatch))
  })

  $effect(() => {
    const { sought } = project
    if (!page || sought?.noteId !== noteId) return
    const target = page
    const last = current
    // A frame later, a tab that was hidden has been laid out, and a closing dialog has handed back the focus.
    const frame = requestAnimationFrame(() => {
      if (target.seek(sought) || last) project.sought = undefined
    })
    return () => cancelAnimationFrame(frame)
  })

  const selected = $derived(page?.selectedText.slice(0, limits.selection).toWellFormed() ?? '')
  $effect(() => {
    if (project.openNoteId !== noteId) return
    project.selection = selected
    return () => (project.selection = '')
  })

  const blank = $derived(page?.doc.childCount === 1 && page.doc.firstChild?.nodeSize === 2)
  const suggestion = $derived(page?.review.current)
  const spoken = { same: '', added: 'add', removed: 'remove' }
</script>

<div
  class={[
    'sheet',
    {
      'highlight-ai': highlightAi.value && project.canUseAi,
      long: page && page.doc.content.size > longCharacters,
      footnoted: page?.footnotes.all.length,
      inlining: page?.inline.stage !== 'closed',
    },
  ]}
  style:--room={project.story.findNote(noteId)?.kind === 'character' ? 'var(--space-6)' : undefined}
>
  {#if blank && page?.doc.firstChild?.attrs.style === 'body'}
    <p class="prompt" aria-hidden="true">
      {editable ? 'Start writing, or type / for more…' : 'This note has no text.'}
    </p>
  {/if}
  <div bind:this={element} class="text"></div>
  {#if page}
    {#if suggestion}
      {#key suggestion.id}<SuggestionPopover {page} {suggestion} />{/key}
    {/if}
    <p class="visually-hidden" aria-live="polite">
      {#each suggestion ? previewOf(suggestion, page.doc) : [] as { kind, text }, index (index)}
        {kind === 'same' ? '' : `Suggested: ${spoken[kind]} “${text}”. `}
      {/each}
    </p>
    <SelectionToolbar {page} />
    <CompletionMenu {page} />
    {#if page.link.open}<LinkForm {page} />{/if}
    {#if page.inline.stage !== 'closed' && project.canUseAi}<InlinePanel {page} />{/if}
    {#if page.tying}
      {#await import('../views/PassageDialog.svelte') then { default: PassageDialog }}
        <PassageDialog {noteId} {...page.tying} onclose={() => page && (page.tying = undefined)} />
      {/await}
    {/if}
    <Footnotes {page} {editable} />
  {/if}
</div>

<style>
  .sheet {
    position: relative;
  }

  /* The room below the last line. Where no footnotes stand in it, a click there goes on writing.
     A character's sheet follows its text, and must stay in sight. */
  .footnoted,
  .sheet:not(.footnoted) > .text > :global(.prose) {
    padding-bottom: var(--room, 40vh);
  }

  /* The browser's selection goes astray when the text changes without the focus. The spotlight does not. */
  .inlining > .text > :global(.prose:not(:focus) ::selection) {
    background: transparent;
  }

  .prompt {
    position: absolute;
    color: var(--ink-faint);
    font: var(--text-book) / var(--leading-book) var(--font-book);
    pointer-events: none;
  }

  .sheet :global(.over-text) {
    position: absolute;
    top: 0;
    left: 0;
    z-index: 3;
    width: max-content;
    max-width: 100%;
    padding: var(--space-1);
    border: 1px solid var(--line);
    border-radius: calc(var(--radius) + var(--space-1));
    background: var(--raised);
    box-shadow: var(--shadow);
  }
</style>
