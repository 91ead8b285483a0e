<script lang="ts">
  import {
    BaseEdge,
    EdgeLabel,
    useInternalNode,
    useSvelteFlow,
    type Edge,
    type EdgeProps,
    type InternalNode,
  } from '@xyflow/svelte'
  import { getBoard, type Point, type Tie } from './board'
  import { curveBetween, type Box } from './curves'

  let { id, source, target, data, markerEnd }: EdgeProps<Edge<{ tie: Tie; bow: number }>> = $props()
  const board = getBoard()
  const flow = useSvelteFlow()
  const from = useInternalNode(() => ({ id: source }))
  const to = useInternalNode(() => ({ id: target }))

  function boxOf({ internals, measured }: InternalNode): Box {
    return { ...internals.positionAbsolute, width: measured.width ?? 0, height: measured.height ?? 0 }
  }

  const curve = $derived(
    from.current && to.current && curveBetween(boxOf(from.current), boxOf(to.current), data?.bow ?? 0),
  )
  const labels = $derived(data?.tie.labels.length ? data.tie.labels : [''])

  /** Brings a label that the keyboard has reached into view. */
  function reveal(label: HTMLElement, { x, y }: Point): void {
    const view = label.closest('.svelte-flow')?.getBoundingClientRect()
    if (!view || !label.matches(':focus-visible')) return
    const { x: left, y: top, zoom } = flow.getViewport()
    const [across, down] = [x * zoom + left, y * zoom + top]
    if (across < 0 || down < 0 || across > view.width || down > view.height)
      void flow.setCenter(x, y, { zoom })
  }
</script>

{#if curve && data}
  <BaseEdge
    path={curve.path}
    {markerEnd}
    style={data.tie.style === 'dashed' ? 'stroke-dasharray: 3 5' : undefined}
  />
  {#each labels as label, index (index)}
    {const point = $derived(curve.at(labels.length === 1 ? 0.5 : 0.24 + index * 0.52))}
    <EdgeLabel x={point.x} y={point.y} transparent>
      <button
        class={['truncate nopan', { blank: !label }]}
        aria-label={data.tie.name}
        title={data.tie.name}
        tabindex={index === 0 ? 0 : -1}
        onclick={() => board.chooseTie(id)}
        onfocus={({ currentTarget }) => reveal(currentTarget, point)}
      >
        {label || '…'}
      </button>
    </EdgeLabel>
  {/each}
{/if}

<style>
  button {
    display: block;
    min-width: 1.5rem;
    max-width: 10rem;
    height: 1.5rem;
    padding-inline: 0.375rem;
    border-radius: 0.75rem;
    background: var(--paper);
    color: var(--ink-soft);
    font: italic var(--text-sm) var(--font-book);
  }

  button:hover {
    background: var(--accent-soft);
    color: var(--accent);
  }

  .blank:not(:hover, :focus-visible) {
    opacity: 0;
  }
</style>
