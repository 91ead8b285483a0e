<script lang="ts">
  import type { Page } from './page.svelte'
  import type { PendingSuggestion } from './prose/suggestions'
  import { beside } from './tools/floating'
  import Verdicts from './Verdicts.svelte'

  let { page, suggestion }: { page: Page; suggestion: PendingSuggestion } = $props()

  let popover: HTMLElement
  const pointed = $derived(page.review.pointed ?? 0)

  function dismissOutside({ target }: Event): void {
    const stepping = target instanceof Element && target.closest('.page-status')
    if (!stepping && !popover.parentElement?.contains(target as Node)) page.review.dismiss()
  }

  function backToText(): void {
    page.editor.view.focus()
  }

  function dismissOnEscape({ key, target }: KeyboardEvent): void {
    if (key !== 'Escape' || !popover.contains(target as Node)) return
    backToText()
    page.review.dismiss()
  }
</script>

<svelte:window onpointerdown={dismissOutside} onkeydown={dismissOnEscape} />

<div
  bind:this={popover}
  class="over-text row"
  role="group"
  aria-label="Suggestion by {suggestion.by}"
  {@attach beside(page, () => ({ from: pointed, to: pointed }), 'bottom')}
>
  <span class="by truncate">{suggestion.by}</span>
  <Verdicts {page} suggestions={[suggestion]} keys onpress={backToText} />
</div>

<style>
  .by {
    padding-inline: var(--space-2);
    color: var(--ai);
    font: 500 var(--text-sm) / var(--control-sm) var(--font-ui);
  }
</style>
