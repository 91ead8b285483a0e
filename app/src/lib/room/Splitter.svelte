<!-- @component The edge between two panes, after the WAI-ARIA window splitter. It sits on one side of its parent. -->
<script lang="ts">
  interface Props {
    label: string
    controls: string
    edge: 'left' | 'right'
    range: { least: number; usual: number; most: number }
    value: number
    /** How far an arrow key moves it. */
    step: number
    /** The value at which the edge would be under the pointer. */
    valueAt: (clientX: number) => number
  }

  let { label, controls, edge, range, value = $bindable(), step, valueAt }: Props = $props()

  function resize(to: number): void {
    value = Math.round(Math.min(range.most, Math.max(range.least, to)))
  }

  function press(event: KeyboardEvent): void {
    const right = edge === 'right' ? step : -step
    const moves = { ArrowLeft: value - right, ArrowRight: value + right, Home: range.least, End: range.most }
    if (!(event.key in moves)) return
    event.preventDefault()
    resize(moves[event.key as keyof typeof moves])
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  class={edge}
  role="separator"
  tabindex="0"
  aria-label={label}
  aria-orientation="vertical"
  aria-controls={controls}
  aria-valuemin={range.least}
  aria-valuemax={range.most}
  aria-valuenow={value}
  onpointerdown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
  onpointermove={({ currentTarget, pointerId, clientX }) =>
    currentTarget.hasPointerCapture(pointerId) && resize(valueAt(clientX))}
  ondblclick={() => resize(range.usual)}
  onkeydown={press}
></div>

<style>
  div {
    position: absolute;
    inset-block: 0;
    z-index: 3;
    width: 8px;
    padding-inline: 3px;
    outline: none;
    cursor: col-resize;
    touch-action: none;
    user-select: none;
  }

  .right {
    right: -5px;
  }

  .left {
    left: -5px;
  }

  div:is(:hover, :focus-visible) {
    background: var(--accent) content-box;
  }
</style>
