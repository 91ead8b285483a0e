<script lang="ts">
  import type { Note } from '@inkwarden/protocol'
  import { tick, untrack } from 'svelte'
  import { whereFor } from '../palette/keys'
  import { getProject } from '../project/project.svelte'
  import { Menu } from '../ui'
  import BinderRow from './BinderRow.svelte'
  import { Drag } from './drag.svelte'
  import MoveDialog from './MoveDialog.svelte'
  import { getNoteActions } from './note-actions.svelte'
  import type { Direction } from './placement'
  import { rowMenu, type RowActions } from './row-menu'
  import { Tree, type TreeRow } from './tree.svelte'

  const project = getProject()
  const actions = getNoteActions()
  const tree = new Tree(project)
  const drag = new Drag(project, actions)

  let focusedId = $derived(project.openNoteId)
  const currentId = $derived((tree.rows.find(({ note }) => note.id === focusedId) ?? tree.rows[0])?.note.id)
  const editor = $derived(project.may('note.create'))
  let renamingId: string | undefined = $state()
  let movingId: string | undefined = $state()
  let menuId: string | undefined = $state()
  let menuOpen = $state(false)
  const moving = $derived(project.story.findNote(movingId))
  const menuNote = $derived(project.story.findNote(menuId))

  const rowElement = (id: string | undefined) => document.getElementById(`binder-${id}`) ?? undefined

  $effect(() => {
    const id = project.openNoteId
    untrack(() => project.openNote && tree.reveal(project.openNote))
    if (project.panes.shows('binder'))
      void tick().then(() => rowElement(id)?.scrollIntoView({ block: 'nearest' }))
  })

  async function focus(id: string | undefined): Promise<void> {
    const note = project.story.findNote(id)
    if (note) tree.reveal(note)
    await tick()
    rowElement(id)?.focus()
  }

  function openMenu({ id }: Note): void {
    rowElement(id)?.focus()
    menuId = id
    menuOpen = true
  }

  async function rename({ id, title }: Note, typed: string): Promise<void> {
    renamingId = undefined
    if (typed && typed !== title && (await actions.update(id, () => ({ title: typed }))))
      actions.renamed(id, title)
  }

  function actionsOn(note: Note): RowActions {
    return {
      rename: () => (renamingId = note.id),
      choosePlace: () => (movingId = note.id),
      async nudge(direction) {
        // Reordering takes a row out of the page for a moment, and the focus with it.
        if (await actions.nudge(note.id, direction)) await focus(note.id)
      },
      async trash() {
        const neighbour = project.story.sibling(note, 1) ?? project.story.sibling(note, -1)
        if (await actions.trash(note)) await focus(neighbour?.id ?? note.parent ?? undefined)
      },
    }
  }

  /** A shortcut that the gate refuses is still sent, so that the person hears why. */
  function shortcut(event: KeyboardEvent, note: Note): (() => unknown) | undefined {
    const { key, altKey, shiftKey } = event
    if (key === 'Enter' || (key === ' ' && !tree.isSpelling(event)))
      return () => project.open(note.id, { where: whereFor(event) })
    if (key === 'F10' && shiftKey) return () => openMenu(note)
    if (!editor || event.ctrlKey || event.metaKey) return undefined
    const row = actionsOn(note)
    const directions: Record<string, Direction> = shiftKey
      ? { ArrowRight: 'in', ArrowLeft: 'out' }
      : { ArrowUp: 'up', ArrowDown: 'down' }
    const direction = altKey && directions[key]
    if (direction) return () => row.nudge(direction)
    if (key === 'Delete' && !event.repeat) return row.trash
    if (key === 'F2' && project.may('note.update', note.id)) return row.rename
  }

  function press(event: KeyboardEvent, row: TreeRow): void {
    const action = shortcut(event, row.note)
    const target =
      action || event.altKey || event.ctrlKey || event.metaKey ? undefined : tree.press(event, row)
    if (action || target) event.preventDefault()
    if (target) void focus(target)
    action?.()
  }
</script>

<!-- Its rows take the focus. -->
<!-- svelte-ignore a11y_interactive_supports_focus -->
<div
  role="tree"
  aria-label="Binder"
  ondragover={(event) => event.target === event.currentTarget && drag.hoverBelow(event)}
  ondragleave={({ currentTarget, relatedTarget }) =>
    currentTarget.contains(relatedTarget as Node | null) || (drag.over = undefined)}
  ondrop={(event) => drag.drop(event).then(focus)}
  ondragend={() => drag.end()}
>
  {#each tree.rows as row (row.note.id)}
    {const { note } = $derived(row)}
    <BinderRow
      {row}
      words={project.totalWords(note.id)}
      selected={note.id === project.openNoteId}
      current={note.id === currentId}
      renaming={note.id === renamingId}
      drop={drag.over?.noteId === note.id ? drag.over.zone : undefined}
      draggable={editor && !note.locked && note.id !== renamingId}
      ontoggle={() => tree.setExpanded(note.id, !row.expanded)}
      onmenu={() => openMenu(note)}
      onrenamed={(title) => rename(note, title)}
      onclick={(event) => project.open(note.id, { where: whereFor(event) })}
      onauxclick={({ button }) => button === 1 && project.open(note.id, { where: 'tab' })}
      onfocus={() => (focusedId = note.id)}
      onkeydown={(event) => press(event, row)}
      ondragstart={(event) => drag.start(event, row)}
      ondragover={(event) => drag.hover(event, row)}
    />
  {/each}
</div>

<Menu
  bind:open={menuOpen}
  label="Note actions"
  groups={menuNote ? rowMenu(project, actions, menuNote, actionsOn(menuNote)) : []}
  anchor={rowElement(menuId)}
  align="end"
/>

{#if moving}
  <MoveDialog note={moving} onclose={() => (movingId = undefined)} onmoved={focus} />
{/if}

<style>
  [role='tree'] {
    min-height: 100%;
    padding-bottom: var(--space-6);
  }
</style>
