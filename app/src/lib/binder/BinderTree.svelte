<script lang="ts">
  import type { Note } from '@inkwarden/protocol'
  import ArrowDown from '@lucide/svelte/icons/arrow-down'
  import ArrowUp from '@lucide/svelte/icons/arrow-up'
  import FolderInput from '@lucide/svelte/icons/folder-input'
  import Lock from '@lucide/svelte/icons/lock'
  import LockOpen from '@lucide/svelte/icons/lock-open'
  import Pencil from '@lucide/svelte/icons/pencil'
  import Plus from '@lucide/svelte/icons/plus'
  import Trash from '@lucide/svelte/icons/trash-2'
  import { tick, untrack } from 'svelte'
  import { getProject } from '../project/project.svelte'
  import { Menu, type MenuGroups } from '../ui'
  import BinderRow from './BinderRow.svelte'
  import MoveDialog from './MoveDialog.svelte'
  import { getNoteActions } from './note-actions.svelte'
  import { kindInside, placeBeside } from './placement'
  import { Tree, type TreeRow } from './tree.svelte'

  let { onopen }: { onopen: () => void } = $props()
  const project = getProject()
  const actions = getNoteActions()
  const tree = new Tree(project)

  let focusedId = $derived(project.openNoteId)
  const currentId = $derived((tree.rows.find(({ note }) => note.id === focusedId) ?? tree.rows[0])?.note.id)
  let renamingId: string | undefined = $state()
  let movingId: string | undefined = $state()
  let menuId: string | undefined = $state()
  let menuOpen = $state(false)
  const moving = $derived(project.outline.get(movingId))
  const menuNote = $derived(project.outline.get(menuId))

  const rowElement = (id: string | undefined) => document.getElementById(`binder-${id}`) ?? undefined

  $effect(() => {
    const id = project.openNoteId
    untrack(() => project.openNote && tree.reveal(project.openNote))
    void tick().then(() => rowElement(id)?.scrollIntoView({ block: 'nearest' }))
  })

  async function focus(id: string | undefined): Promise<void> {
    const note = project.outline.get(id)
    if (note) tree.reveal(note)
    await tick()
    rowElement(id)?.focus()
  }

  function open({ id }: Note): void {
    void project.open(id)
    onopen()
  }

  function openMenu({ id }: Note): void {
    rowElement(id)?.focus()
    menuId = id
    menuOpen = true
  }

  function renamed({ id, title }: Note, typed: string): void {
    renamingId = undefined
    if (typed && typed !== title) void actions.update(id, () => ({ title: typed }))
  }

  async function nudge({ id }: Note, direction: -1 | 1): Promise<void> {
    // Reordering takes a row out of the page for a moment, and the focus with it.
    if (await actions.nudge(id, direction)) await focus(id)
  }

  async function trash(note: Note): Promise<void> {
    const neighbour = project.outline.sibling(note, 1) ?? project.outline.sibling(note, -1)
    if (await actions.trash(note)) await focus(neighbour?.id ?? note.parent ?? undefined)
  }

  /** A shortcut that the gate refuses is still sent, so that the person hears why. */
  function shortcut(event: KeyboardEvent, note: Note): (() => unknown) | undefined {
    const { key, altKey } = event
    if (key === 'Enter' || (key === ' ' && !tree.isSpelling(event))) return () => open(note)
    if (!project.may('note.create')) return undefined
    if (altKey && key === 'ArrowUp') return () => nudge(note, -1)
    if (altKey && key === 'ArrowDown') return () => nudge(note, 1)
    if (key === 'Delete' && !event.repeat) return () => trash(note)
    if (key === 'F2' && project.may('note.update', note.id)) return () => (renamingId = note.id)
    if (key === 'F10' && event.shiftKey) return () => openMenu(note)
  }

  function press(event: KeyboardEvent, row: TreeRow): void {
    if (event.ctrlKey || event.metaKey) return
    const action = shortcut(event, row.note)
    const target = action || event.altKey ? undefined : tree.press(event, row)
    if (action || target) event.preventDefault()
    if (target) void focus(target)
    action?.()
  }

  function menuFor(note: Note): MenuGroups {
    const { id, locked } = note
    const kind = kindInside(project.outline, note)
    const mayMove = project.may('note.move', id)
    const mayNudge = (direction: -1 | 1) => mayMove && !!placeBeside(project.outline, note, direction)
    return [
      [
        { label: `New ${kind} inside`, icon: Plus, onselect: () => actions.create(kind, { parent: id }) },
        project.may('note.update', id) && {
          label: 'Rename',
          icon: Pencil,
          shortcut: 'F2',
          onselect: () => (renamingId = id),
        },
      ],
      [
        mayNudge(-1) && {
          label: 'Move up',
          icon: ArrowUp,
          shortcut: 'Alt+↑',
          onselect: () => nudge(note, -1),
        },
        mayNudge(1) && {
          label: 'Move down',
          icon: ArrowDown,
          shortcut: 'Alt+↓',
          onselect: () => nudge(note, 1),
        },
        mayMove && { label: 'Move to…', icon: FolderInput, onselect: () => (movingId = id) },
      ],
      [
        project.may('note.lock', id) && {
          label: locked ? 'Unlock' : 'Lock',
          icon: locked ? LockOpen : Lock,
          onselect: () => actions.lock(id, !locked),
        },
        project.may('note.trash', id) && {
          label: 'Move to trash',
          icon: Trash,
          shortcut: 'Del',
          danger: true,
          onselect: () => trash(note),
        },
      ],
    ]
  }
</script>

<div role="tree" aria-label="Binder">
  {#each tree.rows as row (row.note.id)}
    {const { note } = $derived(row)}
    <BinderRow
      {row}
      words={project.totalWords(note.id)}
      selected={note.id === project.openNoteId}
      current={note.id === currentId}
      renaming={note.id === renamingId}
      onopen={() => open(note)}
      ontoggle={() => tree.setExpanded(note.id, !row.expanded)}
      onfocus={() => (focusedId = note.id)}
      onkeydown={(event) => press(event, row)}
      onmenu={project.may('note.create') ? () => openMenu(note) : undefined}
      onrenamed={(title) => renamed(note, title)}
    />
  {/each}
</div>

<Menu
  bind:open={menuOpen}
  label="Note actions"
  groups={menuNote ? menuFor(menuNote) : []}
  anchor={rowElement(menuId)}
  align="end"
/>

{#if moving}
  <MoveDialog note={moving} onclose={() => (movingId = undefined)} onmoved={focus} />
{/if}
