<script lang="ts">
  import { limits, type Command } from '@inkwarden/protocol'
  import MoveRight from '@lucide/svelte/icons/move-right'
  import Plus from '@lucide/svelte/icons/plus'
  import Shapes from '@lucide/svelte/icons/shapes'
  import { getProject } from '../../project/project.svelte'
  import { Button, type MenuGroups } from '../../ui'
  import NotePicker from '../fields/NotePicker.svelte'
  import RecordDialog from '../fields/RecordDialog.svelte'
  import type { Point, Tie } from '../graph/board'
  import Board from '../graph/Board.svelte'
  import { getLens } from '../lens.svelte'
  import { nameOf } from '../names'
  import { creation, removeRecord, reported, type Changes } from '../records'
  import Vacant from '../Vacant.svelte'
  import ViewBar from '../ViewBar.svelte'
  import CanvasCard from './CanvasCard.svelte'
  import { freeSpot } from './spots'

  let { noteId }: { noteId: string } = $props()
  const project = getProject()
  const lens = getLens()
  const editable = $derived(project.may('record.update', noteId))
  let board: Board
  let editing: { record?: { id: string }; preset?: Changes } | undefined = $state.raw()
  /** The text card that has just been added, until the cursor is in it. */
  let added: string | undefined = $state()

  // By id, not by place: a card that changed its turn in the page would lose the focus.
  const cards = $derived(lens.story.all('canvasCard').filter(({ canvas }) => canvas === noteId))
  const pieces = $derived(
    cards.map((card) => ({ id: card.id, x: card.x, y: card.y, name: nameOf(lens.story, card) })),
  )
  const ties = $derived.by((): Tie[] => {
    const names = new Map(pieces.map(({ id, name }) => [id, name]))
    return lens.story
      .all('arrow')
      .filter(({ from }) => names.has(from))
      .map(({ id, from, to, label }) => {
        const name = `Arrow from ${names.get(from)} to ${names.get(to)}${label ? `: ${label}` : ''}`
        return { id, from, to, name, labels: label ? [label] : [], style: 'arrow' }
      })
  })

  async function add(content: { note: string } | { text: string }, near = board.pointAt()): Promise<void> {
    const command = creation('canvasCard', { canvas: noteId, ...content, ...freeSpot(cards, near) })
    if ((await reported(project.send([command]))) && 'text' in content) added = command.record
  }

  async function move(moved: (Point & { id: string })[]): Promise<void> {
    const commands = moved.map(({ id, x, y }): Command => ({
      type: 'record.update',
      record: id,
      fields: { x: Math.round(x), y: Math.round(y) },
    }))
    while (commands.length > 0) await reported(project.send(commands.splice(0, limits.operationsPerCard)))
  }

  const remove = (id: string) => reported(removeRecord(project, id))

  function menu(id: string): MenuGroups {
    const { note } = lens.story.find('canvasCard', id) ?? {}
    return [
      [
        note !== undefined && { label: 'Open', onselect: () => project.open(note, { where: 'tab' }) },
        editable && {
          label: 'Draw an arrow…',
          icon: MoveRight,
          onselect: () => (editing = { preset: { from: id } }),
        },
      ],
      [editable && { label: 'Remove the card', shortcut: 'Del', danger: true, onselect: () => remove(id) }],
    ]
  }
</script>

<ViewBar>
  {#if editable}
    <Button size="sm" icon={Plus} onclick={() => add({ text: '' })}>Add card</Button>
    <NotePicker
      aria-label="Add a note"
      placeholder="Add a note…"
      exclude={[noteId]}
      onchoose={(note) => note && add({ note })}
    />
  {:else}
    <p class="hint">This canvas is read-only.</p>
  {/if}
</ViewBar>

<div class="canvas">
  <Board
    bind:this={board}
    label="Canvas"
    {pieces}
    {ties}
    {editable}
    {menu}
    onmove={editable ? move : undefined}
    onconnect={(from, to) => reported(project.send([creation('arrow', { from, to })]))}
    ontie={(id) => (editing = { record: { id } })}
    ondelete={editable ? remove : undefined}
    onspot={editable ? (point) => add({ text: '' }, point) : undefined}
  >
    {#snippet body(id)}
      {const card = $derived(lens.story.find('canvasCard', id))}
      {#if card}<CanvasCard
          {card}
          {editable}
          fresh={added === id}
          onwriting={() => (added = undefined)}
        />{/if}
    {/snippet}
  </Board>
  {#if cards.length === 0}
    <div class="vacant">
      <Vacant icon={Shapes} title="An empty canvas">
        {#if editable}
          Add a card or a note, or double-click anywhere. Drag the dot on a card’s edge to draw an arrow.
        {:else}
          Its cards will be drawn here.
        {/if}
      </Vacant>
    </div>
  {/if}
</div>

{#if editing}<RecordDialog
    of="arrow"
    {...editing}
    readonly={!editable}
    onclose={() => (editing = undefined)}
  />{/if}

<style>
  .canvas {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
  }

  .vacant {
    position: absolute;
    inset: 0;
    pointer-events: none;
  }

  .vacant :global(button) {
    pointer-events: auto;
  }
</style>
