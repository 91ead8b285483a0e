<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import { Handle, Position, type NodeProps } from '@xyflow/svelte'
  import { getBoard } from './board'

  let { id }: NodeProps = $props()
  const board = getBoard()
</script>

{@render board.body(id)}
<button
  class="nodrag"
  aria-label="Actions for {board.name(id)}"
  aria-haspopup="menu"
  onclick={(event) => (event.stopPropagation(), board.showMenu(id, event.currentTarget))}
>
  <Ellipsis size={14} />
</button>
<!-- A line may be dropped anywhere on a piece, but the library draws none between pieces that lack these. -->
<Handle type="target" position={Position.Left} isConnectable={false} aria-hidden="true" />
<Handle
  type="source"
  position={Position.Right}
  isConnectable={board.editable}
  title="Drag to another to connect them"
  aria-hidden="true"
/>

<style>
  button {
    position: absolute;
    top: -0.875rem;
    right: var(--space-2);
    display: grid;
    place-items: center;
    width: 1.5rem;
    height: 1.5rem;
    border: 1px solid var(--line-strong);
    border-radius: 50%;
    background: var(--raised);
    color: var(--ink-soft);
  }

  :global(.svelte-flow__node:not(:hover, :focus-within, .selected)) > button {
    opacity: 0;
  }
</style>
