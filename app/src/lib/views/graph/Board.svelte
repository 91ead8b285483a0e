<!--
@component
Pieces and the ties between them, on a surface that pans and zooms. A piece that is being moved stays under the hand,
whatever arrives meanwhile; once `onmove` has settled, it goes wherever `pieces` says.
-->
<script lang="ts">
  import {
    Background,
    Controls,
    MarkerType,
    SvelteFlow,
    type Edge,
    type Node,
    type OnConnectEnd,
    type Viewport,
  } from '@xyflow/svelte'
  import '@xyflow/svelte/dist/style.css'
  import { untrack, type Snippet } from 'svelte'
  import { Menu, type MenuGroups } from '../../ui'
  import { setBoard, type Piece, type Point, type Tie } from './board'
  import './board.css'
  import BoardEdge from './BoardEdge.svelte'
  import BoardNode from './BoardNode.svelte'
  import { bowsOf } from './curves'

  interface Props {
    label: string
    pieces: readonly Piece[]
    ties: readonly Tie[]
    /** Whether ties can be drawn. */
    editable: boolean
    body: Snippet<[id: string]>
    menu: (id: string) => MenuGroups
    /** Absent: nothing moves. It must not reject. */
    onmove?: (moved: (Point & { id: string })[]) => unknown
    onconnect: (from: string, to: string) => void
    ontie: (id: string) => void
    /** A piece was clicked, or Enter was pressed on it. */
    onopen?: (id: string, byKeyboard: boolean) => void
    /** The pieces that it opens on. Absent: all of them. */
    opening?: readonly string[]
    /** Delete was pressed on a piece. */
    ondelete?: (id: string) => void
    /** The bare surface was double-clicked. */
    onspot?: (point: Point) => void
  }

  let {
    label,
    pieces,
    ties,
    editable,
    body,
    menu,
    opening,
    onmove,
    onconnect,
    ontie,
    onopen,
    ondelete,
    onspot,
  }: Props = $props()
  const id = $props.id()
  const [nodeTypes, edgeTypes] = [{ piece: BoardNode }, { tie: BoardEdge }]
  const arrowhead = { type: MarkerType.ArrowClosed, width: 16, height: 16 }
  const fitViewOptions = { maxZoom: 1, padding: { x: '56px', y: '32px' } } as const
  const startsFilled = untrack(() => pieces.length > 0)
  const names = $derived(new Map(pieces.map((piece) => [piece.id, piece.name])))
  let surface: HTMLElement
  let nodes: Node[] = $state.raw([])
  let viewport: Viewport = $state.raw({ x: 0, y: 0, zoom: 1 })
  let asked: { id: string; anchor: HTMLElement } | undefined = $state.raw()
  let menuOpen = $state(false)

  /** The pieces that have been moved, until their places are saved. Each new move makes a new set. */
  let held: ReadonlySet<string> = $state.raw(new Set())
  let saving: Promise<unknown> = Promise.resolve()

  $effect.pre(() => {
    const drawn = new Map(untrack(() => nodes).map((node) => [node.id, node]))
    nodes = pieces.map(({ id, name, x, y }) => {
      const node = drawn.get(id)
      const position = node && held.has(id) ? node.position : { x, y }
      const same =
        node?.ariaLabel === name && node.position.x === position.x && node.position.y === position.y
      return same ? node : { ...node, id, type: 'piece', data: {}, ariaLabel: name, position }
    })
  })

  const edgeOf = (tie: Tie, bow = 0): Edge => ({
    id: tie.id,
    type: 'tie',
    source: tie.from,
    target: tie.to,
    data: { tie, bow },
    markerEnd: tie.style === 'arrow' ? arrowhead : undefined,
    // Its label speaks for it.
    domAttributes: { 'aria-hidden': true },
  })

  /** An edge that is the same object as before is not drawn again. */
  let known = new Map<string, Edge>()
  let edges: Edge[] = $derived.by(() => {
    const bows = bowsOf(ties)
    known = new Map(
      ties.map((tie) => {
        const edge = edgeOf(tie, tie.bow ?? bows.get(tie.id))
        const key = JSON.stringify(edge.data)
        return [key, known.get(key) ?? edge]
      }),
    )
    return [...known.values()]
  })

  function showMenu(id: string, anchor: HTMLElement): void {
    asked = { id, anchor }
    menuOpen = true
  }

  setBoard({
    get editable() {
      return editable
    },
    get body() {
      return body
    },
    name: (id) => names.get(id) ?? '',
    showMenu,
    chooseTie: (id) => ontie(id),
  })

  /** The place on the board under a point of the window; without one, under the middle of the view. */
  export function pointAt(client?: Point): Point {
    const { left, top, width, height } = surface.getBoundingClientRect()
    const [x, y] = client ? [client.x - left, client.y - top] : [width / 2, height / 2]
    return { x: (x - viewport.x) / viewport.zoom, y: (y - viewport.y) / viewport.zoom }
  }

  /** Brings a piece into view, and gives its element. */
  export function reveal(id: string): HTMLElement | undefined {
    const piece = surface.querySelector<HTMLElement>(`.svelte-flow__node[data-id="${id}"]`)
    if (!piece) return undefined
    const [box, view] = [piece.getBoundingClientRect(), surface.getBoundingClientRect()]
    if (box.left < view.left || box.right > view.right || box.top < view.top || box.bottom > view.bottom) {
      const x = viewport.x + (view.left + view.right - box.left - box.right) / 2
      const y = viewport.y + (view.top + view.bottom - box.top - box.bottom) / 2
      viewport = { x, y, zoom: viewport.zoom }
    }
    return piece
  }

  function hold(moving: Node[]): void {
    held = new Set([...held, ...moving.map((node) => node.id)])
  }

  async function release(): Promise<void> {
    const mine = held
    const moved = nodes.filter((node) => mine.has(node.id)).map((node) => ({ id: node.id, ...node.position }))
    if (moved.length === 0) return
    await (saving = saving.then(() => onmove?.(moved)))
    if (held === mine) held = new Set()
  }

  const pieceOf = (target: EventTarget | null) =>
    target instanceof Element ? target.closest<HTMLElement>('.svelte-flow__node') : null

  function press(event: KeyboardEvent): void {
    const { key, target } = event
    const piece = pieceOf(target)
    if (!piece?.dataset.id || target instanceof HTMLTextAreaElement) return
    if (key.startsWith('Arrow')) hold(nodes.filter((node) => node.selected))
    if ((key === 'Delete' || key === 'Backspace') && target === piece) ondelete?.(piece.dataset.id)
    if (key === 'Enter' && target === piece && onopen) {
      event.preventDefault()
      event.stopPropagation()
      onopen(piece.dataset.id, true)
    }
  }

  const drop: OnConnectEnd = (event, { fromNode }) => {
    const { clientX = 0, clientY = 0 } = ('changedTouches' in event ? event.changedTouches[0] : event) ?? {}
    const to = document.elementsFromPoint(clientX, clientY).map(pieceOf).find(Boolean)?.dataset.id
    if (fromNode && to && to !== fromNode.id && names.has(to)) onconnect(fromNode.id, to)
  }

  function doubleClick({ target, clientX: x, clientY: y }: MouseEvent): void {
    if (target instanceof Element && target.matches('.svelte-flow__pane')) onspot?.(pointAt({ x, y }))
  }
</script>

<div class="board" bind:this={surface}>
  <SvelteFlow
    {id}
    aria-label={label}
    bind:nodes
    bind:edges
    bind:viewport
    {nodeTypes}
    {edgeTypes}
    fitView={startsFilled}
    fitViewOptions={{ ...fitViewOptions, nodes: opening?.map((id) => ({ id })) }}
    minZoom={0.08}
    nodesDraggable={onmove !== undefined}
    edgesFocusable={false}
    clickConnect={false}
    zoomOnDoubleClick={false}
    deleteKey={[]}
    panActivationKey={[]}
    defaultMarkerColor={null}
    ariaLabelConfig={{
      'node.a11yDescription.default': `Press ${onopen ? 'Enter to open it, Space' : 'Enter'} to pick it up, the arrow keys to move it and Escape to let go.`,
      'controls.ariaLabel': 'Zoom',
    }}
    isValidConnection={() => false}
    onconnectend={drop}
    onedgeclick={({ edge }) => ontie(edge.id)}
    onnodeclick={({ node }) => onopen?.(node.id, false)}
    onnodedragstart={({ nodes }) => hold(nodes)}
    onnodedragstop={release}
    onnodecontextmenu={({ node, event }) => {
      const anchor = pieceOf(event.target)
      if (!anchor || event.target instanceof HTMLTextAreaElement) return
      event.preventDefault()
      showMenu(node.id, anchor)
    }}
    onkeydowncapture={press}
    onkeyup={({ key }) => key.startsWith('Arrow') && release()}
    ondblclick={doubleClick}
  >
    <Background gap={24} />
    <Controls showLock={false} {fitViewOptions} />
  </SvelteFlow>
</div>

{#if asked}
  <Menu
    label="Actions for {names.get(asked.id)}"
    groups={menu(asked.id)}
    anchor={asked.anchor}
    bind:open={menuOpen}
  />
{/if}
