<!-- @component One side of the room. Its content stays mounted while it is hidden, so a run in the chat goes on. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { paneWidths, type Panes, type Side } from '../project/panes.svelte'

  let { panes, side, label, children }: { panes: Panes; side: Side; label: string; children: Snippet } =
    $props()
  const { least, usual, most } = $derived(paneWidths[side])
  const width = $derived(panes.widths[side])
  /** Which way the edge moves as the pane grows. */
  const outwards = $derived(side === 'binder' ? 1 : -1)
  const isDrawer = $derived(panes.drawer === side)
  const keyStep = 16
  let pane: HTMLElement

  function resize(pixels: number): void {
    width.value = Math.round(Math.min(most, Math.max(least, pixels)))
  }

  function drag({ currentTarget, pointerId, clientX }: PointerEvent & { currentTarget: Element }): void {
    if (!currentTarget.hasPointerCapture(pointerId)) return
    const { left, right } = pane.getBoundingClientRect()
    resize(side === 'binder' ? clientX - left : right - clientX)
  }

  function press(event: KeyboardEvent): void {
    const step = keyStep * outwards
    const to = { ArrowLeft: width.value - step, ArrowRight: width.value + step, Home: least, End: most }[
      event.key
    ]
    if (to === undefined) return
    event.preventDefault()
    resize(to)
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
  style:--least="{least}px"
  aria-label={label}
  tabindex="-1"
  hidden={!panes.shows(side)}
>
  {@render children()}
  {#if !panes.narrow}
    <!-- A separator that takes the focus is a widget: the WAI-ARIA window splitter. -->
    <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
    <div
      class="edge"
      role="separator"
      tabindex="0"
      aria-label="Resize the {side}"
      aria-orientation="vertical"
      aria-controls={side}
      aria-valuemin={least}
      aria-valuemax={most}
      aria-valuenow={width.value}
      onpointerdown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onpointermove={drag}
      ondblclick={() => resize(usual)}
      onkeydown={press}
    ></div>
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

  .edge {
    position: absolute;
    inset-block: 0;
    z-index: 1;
    width: 8px;
    padding-inline: 3px;
    outline: none;
    cursor: col-resize;
    touch-action: none;
    user-select: none;
  }

  .binder .edge {
    right: -5px;
  }

  .sidebar .edge {
    left: -5px;
  }

  .edge:is(:hover, :focus-visible) {
    background: var(--accent) content-box;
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
