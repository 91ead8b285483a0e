<script lang="ts">
  import { diffChars } from 'diff'
  import type { Footnote } from './note-footnotes.svelte'
  import type { Page } from './page.svelte'

  let { page, editable }: { page: Page; editable: boolean } = $props()

  let list: HTMLElement | undefined = $state()

  $effect(() => {
    const index = page.footnotes.all.findIndex(({ pos }) => pos === page.footnotes.wanted)
    if (index < 0) return
    list?.querySelectorAll('textarea')[index]?.focus()
    page.footnotes.wanted = undefined
  })

  /** Setting the value would throw the caret to the end whenever someone else types in the same footnote. */
  function show(field: HTMLTextAreaElement, text: string): void {
    if (field.value === text) return
    const changes = field === document.activeElement && diffChars(field.value, text, { maxEditLength: 1_000 })
    if (!changes) return void (field.value = text)
    let at = 0
    for (const { value, added, removed } of changes) {
      if (added) field.setRangeText(value, at, at)
      if (removed) field.setRangeText('', at, at + value.length)
      else at += value.length
    }
  }

  function returnToText(event: KeyboardEvent, footnote: Footnote): void {
    if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return
    event.preventDefault()
    page.footnotes.leave(footnote)
  }
</script>

{#if page.footnotes.all.length > 0}
  <ol bind:this={list} class="plain-list" aria-label="Footnotes">
    {#each page.footnotes.all as footnote, index (footnote.key)}
      <li>
        <button
          aria-label="Go to footnote {index + 1} in the text"
          onclick={() => page.footnotes.leave(footnote)}
        >
          {index + 1}
        </button>
        <textarea
          rows="1"
          dir="auto"
          aria-label="Footnote {index + 1}"
          placeholder="Write the footnote…"
          readonly={!editable}
          {@attach (field) => show(field, footnote.text)}
          oninput={({ currentTarget }) => page.footnotes.write(footnote, currentTarget.value)}
          onkeydown={(event) => returnToText(event, footnote)}></textarea>
      </li>
    {/each}
  </ol>
{/if}

<style>
  ol {
    margin-top: var(--space-5);
    padding-top: var(--space-3);
    border-top: 1px solid var(--line);
    color: var(--ink-soft);
    font: calc(0.85 * var(--text-book)) / 1.6 var(--font-book);
  }

  li {
    display: flex;
    align-items: baseline;
  }

  button {
    flex: none;
    min-width: var(--control-sm);
    min-height: var(--control-sm);
    color: var(--accent);
    text-align: start;
  }

  textarea {
    border-color: transparent;
    background: none;
    field-sizing: content;
    resize: none;
  }
</style>
