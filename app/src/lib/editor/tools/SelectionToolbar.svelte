<script lang="ts">
  import type { Page } from '../page.svelte'
  import { isOffered } from './actions'
  import { beside } from './floating'
  import StyleMenu from './StyleMenu.svelte'
  import Tool from './Tool.svelte'
  import Tools from './Tools.svelte'

  let { page }: { page: Page } = $props()
  let toolbar: HTMLElement | undefined = $state()
  let dragging = $state(false)

  /** A phone draws its own menu above the selection. */
  const side = matchMedia('(pointer: coarse)').matches ? 'bottom' : 'top'
  const busy = $derived(dragging || page.link.open || page.inline.stage !== 'closed')

  function noteWhereabouts({ target, type }: Event): void {
    if (!(target instanceof Element)) return
    const inText = page.editor.view.dom.contains(target)
    if (type === 'pointerdown') dragging = inText
    if (!inText && !toolbar?.contains(target) && !target.closest('[role=menu]')) page.selecting = false
  }
</script>

<svelte:document
  onpointerdown={noteWhereabouts}
  onfocusin={noteWhereabouts}
  onpointerup={() => (dragging = false)}
  onpointercancel={() => (dragging = false)}
/>

{#if page.selecting && !busy && (page.editable || isOffered(page, 'comment'))}
  <div bind:this={toolbar} class="over-text" {@attach beside(page, () => page.state.selection, side)}>
    <Tools {page} label="Selection">
      {#if page.editable}
        <StyleMenu {page} />
        {#each ['bold', 'italic', 'underline', 'strike', 'highlight'] as const as id (id)}
          <Tool {page} {id} spare={id === 'underline' || id === 'strike'} />
        {/each}
        <span class="rule"></span>
        <Tool {page} id="link" />
        <Tool {page} id="footnote" spare />
      {/if}
      <Tool {page} id="comment" />
      <Tool {page} id="inline" />
    </Tools>
  </div>
{/if}

<style>
  @media (width < 30rem) {
    div :global([data-spare]) {
      display: none;
    }
  }
</style>
