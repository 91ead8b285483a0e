<script lang="ts">
  import type { Page } from './page.svelte'
  import type { PendingSuggestion } from './prose/suggestions'
  import Verdicts from './Verdicts.svelte'

  let { page, suggestion }: { page: Page; suggestion: PendingSuggestion } = $props()

  let popover: HTMLElement
  let windowWidth = $state(0)

  // Under the line with the cursor, and inside the column.
  $effect(() => {
    void [page.doc, windowWidth]
    const sheet = popover.offsetParent?.getBoundingClientRect()
    if (!sheet || page.pointed === undefined) return
    const { left, bottom } = page.editor.view.coordsAtPos(page.pointed)
    const centred = left - sheet.left - popover.offsetWidth / 2
    popover.style.left = `${Math.max(0, Math.min(centred, sheet.width - popover.offsetWidth))}px`
    popover.style.top = `${bottom - sheet.top}px`
  })

  function dismissOutside({ target }: Event): void {
    if (!popover.parentElement?.contains(target as Node)) page.dismiss()
  }

  function backToText(): void {
    page.editor.view.focus()
  }

  function dismissOnEscape({ key, target }: KeyboardEvent): void {
    if (key !== 'Escape' || !popover.contains(target as Node)) return
    backToText()
    page.dismiss()
  }
</script>

<svelte:window bind:innerWidth={windowWidth} onpointerdown={dismissOutside} onkeydown={dismissOnEscape} />

<div bind:this={popover} class="popover row" role="group" aria-label="Suggestion by {suggestion.by}">
  <span class="by truncate">{suggestion.by}</span>
  <Verdicts {page} suggestions={[suggestion]} onpress={backToText} />
</div>

<style>
  .popover {
    position: absolute;
    z-index: 1;
    width: max-content;
    max-width: 100%;
    min-height: calc(var(--control-sm) + 2 * var(--space-1));
    margin-top: var(--space-1);
    padding: var(--space-1);
    border: 1px solid var(--line);
    border-radius: calc(var(--radius) + 2px);
    background: var(--raised);
    box-shadow: var(--shadow);
  }

  .by {
    padding-inline: var(--space-2);
    color: var(--ai);
    font: 500 var(--text-sm) / 1.2 var(--font-ui);
  }
</style>
