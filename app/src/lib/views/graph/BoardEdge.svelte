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
  import { curveBetween, loopAt, type Box } from './curves'

  let { id, source, target, data, markerEnd }: EdgeProps<Edge<{ tie: Tie; bow: number }>> = $props()
  const board = getBoard()
  const flow = useSvelteFlow()
  const from = useInternalNode(() => ({ id: source }))
  const to = useInternalNode(() => ({ id: target }))

  function boxOf({ internals, measured }: InternalNode): Box {
    return { ...internals.positionAbsolute, width: measured.width ?? 0, height: measured.height ?? 0 }
  }

  const curve = $derived.by(() => {
    if (!from.current || !to.current) return undefined
    const [box, bow] = [boxOf(from.current), data?.bow ?? 0]
    return source === target ? loopAt(box, bow / 6) : curveBetween(box, boxOf(to.current), bow)
  })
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
  {const { detail, tone } = $derived(data.tie)}
  <BaseEdge path={curve.path} {markerEnd} class={[data.tie.style, data.tie.tone]} />
  {#each labels as label, index (index)}
    {const point = $derived(curve.at(labels.length === 1 ? (data.tie.along ?? 0.5) : 0.24 + index * 0.52))}
    <EdgeLabel x={point.x} y={point.y} transparent>
      <button
        class={['nopan', tone, { blank: !label && !detail && !tone }]}
        aria-label={data.tie.name}
        title={data.tie.name}
        tabindex={index === 0 ? 0 : -1}
        onclick={() => board.chooseTie(id)}
        onfocus={({ currentTarget }) => reveal(currentTarget, point)}
      >
        {#if label || !detail}<span class={data.tie.style === 'arrow' ? 'wrapped' : 'truncate'}>
            {label || '…'}
          </span>{/if}
        {#if detail}<code class="truncate">{detail}</code>{/if}
      </button>
    </EdgeLabel>
  {/each}
{/if}

<style>
  button {
    display: grid;
    align-content: center;
    min-width: 1.5rem;
    max-width: 10rem;
    min-height: 1.5rem;
    padding-inline: 0.375rem;
    border-radius: 0.75rem;
    background: var(--paper);
    color: var(--ink-soft);
    font: italic var(--text-sm) var(--font-book);
  }

  .wrapped {
    display: -webkit-box;
    justify-self: center;
    width: max-content;
    max-width: 7rem;
    overflow: hidden;
    overflow-wrap: anywhere;
    line-height: 1.2;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }

  code {
    color: var(--ink-faint);
    font-size: 0.6875rem;
    font-style: normal;
  }

  .warning {
    background: var(--warning-soft);
    color: var(--warning);
  }

  .danger {
    background: var(--danger-soft);
    color: var(--danger);
  }

  button:hover {
    background: var(--accent-soft);
    color: var(--accent);
  }

  .blank:not(:hover, :focus-visible) {
    opacity: 0;
  }
</style>
