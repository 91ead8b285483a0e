import type { Note } from '@inkwarden/protocol'
import ArrowDown from '@lucide/svelte/icons/arrow-down'
import ArrowUp from '@lucide/svelte/icons/arrow-up'
import Columns from '@lucide/svelte/icons/columns-2'
import FolderInput from '@lucide/svelte/icons/folder-input'
import Lock from '@lucide/svelte/icons/lock'
import LockOpen from '@lucide/svelte/icons/lock-open'
import PanelTop from '@lucide/svelte/icons/panel-top'
import Pencil from '@lucide/svelte/icons/pencil'
import Plus from '@lucide/svelte/icons/plus'
import Trash from '@lucide/svelte/icons/trash-2'
import { showKeys } from '../palette/keys'
import type { Project } from '../project/project.svelte'
import type { Icon, MenuGroups, MenuItem } from '../ui'
import type { NoteActions } from './note-actions.svelte'
import { kindInside, placeBeside, type Direction } from './placement'

/** What the keys do to the focused row. Alt with a sideways arrow is the browser's Back and Forward. */
export const rowKeys: Record<string, string> = {
  'Open in a new tab': 'Mod+Enter',
  'Open in a split': 'Mod+Alt+Enter',
  Rename: 'F2',
  'Move up': 'Alt+ArrowUp',
  'Move down': 'Alt+ArrowDown',
  'Move into the note above': 'Alt+Shift+ArrowRight',
  'Move out a level': 'Alt+Shift+ArrowLeft',
  'Move to trash': 'Delete',
}

/** The actions that the tree does itself, since they move its focus. */
export interface RowActions {
  rename(): void
  nudge(direction: Direction): void
  choosePlace(): void
  trash(): void
}

function item(label: string, icon: Icon, onselect: () => void): MenuItem {
  return { label, icon, onselect, shortcut: rowKeys[label] && showKeys(rowKeys[label]) }
}

export function rowMenu(project: Project, actions: NoteActions, note: Note, row: RowActions): MenuGroups {
  const { id, locked } = note
  const kind = kindInside(project.story, note)
  const mayMove = project.may('note.move', id)
  const mayNudge = (direction: Direction) => mayMove && !!placeBeside(project.story, note, direction)
  return [
    [
      item('Open in a new tab', PanelTop, () => project.open(id, { where: 'tab' })),
      !project.panes.narrow && item('Open in a split', Columns, () => project.open(id, { where: 'split' })),
    ],
    [
      project.may('note.create') &&
        item(`New ${kind} inside`, Plus, () => actions.create(kind, { parent: id })),
      project.may('note.update', id) && item('Rename', Pencil, row.rename),
    ],
    [
      mayNudge('up') && item('Move up', ArrowUp, () => row.nudge('up')),
      mayNudge('down') && item('Move down', ArrowDown, () => row.nudge('down')),
      mayMove && item('Move to…', FolderInput, row.choosePlace),
    ],
    [
      project.may('note.lock', id) &&
        item(locked ? 'Unlock' : 'Lock', locked ? LockOpen : Lock, () => actions.lock(id, !locked)),
      project.may('note.trash', id) && { ...item('Move to trash', Trash, row.trash), danger: true },
    ],
  ]
}
