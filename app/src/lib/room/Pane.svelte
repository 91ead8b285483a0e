<!-- @component One side of the room. Its content stays mounted while it is hidden, so a run in the chat goes on. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { paneWidths, type Panes, type Side } from '../project/panes.svelte'
  import Splitter from './Splitter.svelte'

  let { panes, side, label, children }: { panes: Panes; side: Side; label: string; children: Snippet } =
    $props()
  const range = $derived(paneWidths[side])
  const width = $derived(panes.widths[side])
  const isDrawer = $derived(panes.drawer === side)
  let pane: HTMLElement

  function widthAt(clientX: number): number {
    const { left, right } = pane.getBoundingClientRect()
    return side === 'binder' ? clientX - left : right - clientX
  }

  $effect(() => {
    if (!isDrawer) return
    pane.focus()
    return () => document.getElementById(`toggle-${side}`)?.focus()
  })
</script>

<div
  bind:this={pane}
  id={side}
  role={isDrawer ? 'dialog' : 'complementary'}
  aria-modal={isDrawer || undefined}
  class={['pane', side, { drawer: panes.narrow }]}
  style:--width="{width.value}px"
  style:--least="{range.least}px"
  aria-label={label}
  tabindex="-1"
  hidden={!panes.shows(side)}
>
  {@render children()}
  {#if !panes.narrow}
    <Splitter
      label="Resize the {side}"
      controls={side}
      edge={side === 'binder' ? 'right' : 'left'}
      {range}
      step={16}
      valueAt={widthAt}
      bind:value={width.value}
    />
  {/if}
</div>

<style>
  .pane {
    position: relative;
    display: flex;
    flex: 0 1 var(--width);
    flex-direction: column;
    min-width: var(--least);
    outline: none;
    background: var(--panel);
  }

  .binder {
    border-right: 1px solid var(--line);
  }

  .sidebar {
    border-left: 1px solid var(--line);
  }

  .drawer {
    position: fixed;
    inset-block: 0;
    z-index: var(--layer-drawer);
    box-shadow: var(--shadow);
  }

  .drawer.binder {
    left: 0;
    width: min(20rem, 88vw);
  }

  .drawer.sidebar {
    right: 0;
    width: min(28rem, 100vw);
  }
</style>
