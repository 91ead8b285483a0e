<script lang="ts">
  import { onMount } from 'svelte'
  import { getProject } from '../project/project.svelte'
  import Footnotes from './Footnotes.svelte'
  import { highlightAi, Page } from './page.svelte'
  import type { SharedText } from './prose/create'
  import './prose/prose.css'
  import SuggestionPopover from './SuggestionPopover.svelte'

  let { noteId, text, editable }: { noteId: string; text: SharedText; editable: boolean } = $props()

  const project = getProject()
  let element: HTMLElement
  let page: Page | undefined = $state.raw()

  onMount(() => {
    const opened = (page = new Page(element, text, project, noteId))
    return () => opened.destroy()
  })

  $effect(() => {
    page?.editor.setEditable(editable, false)
  })

  const blank = $derived(page?.doc.childCount === 1 && page.doc.firstChild?.nodeSize === 2)
</script>

<div class={['sheet', { 'highlight-ai': highlightAi.value && project.canUseAi }]}>
  {#if blank && page?.doc.firstChild?.attrs.style === 'body'}
    <p class="prompt" aria-hidden="true">{editable ? 'Start writing…' : 'This note has no text.'}</p>
  {/if}
  <div bind:this={element}></div>
  {#if page}
    {#if page.current}
      {#key page.current.id}<SuggestionPopover {page} suggestion={page.current} />{/key}
    {/if}
    <Footnotes {page} {editable} />
  {/if}
</div>

<style>
  .sheet {
    position: relative;
  }

  /* The room below the last line. Where no footnotes stand in it, a click there goes on writing. */
  .sheet:has(:global(ol)),
  .sheet:not(:has(:global(ol))) :global(.prose) {
    padding-bottom: 40vh;
  }

  .prompt {
    position: absolute;
    color: var(--ink-faint);
    font: var(--text-book) / var(--leading-book) var(--font-book);
    pointer-events: none;
  }
</style>
