import { goto } from '$app/navigation'
import { resolve } from '$app/paths'
import { canManage } from '@inkwarden/protocol/rules'
import ArrowLeft from '@lucide/svelte/icons/arrow-left'
import ArrowRight from '@lucide/svelte/icons/arrow-right'
import Columns from '@lucide/svelte/icons/columns-2'
import Command from '@lucide/svelte/icons/command'
import Download from '@lucide/svelte/icons/download'
import FileSearch from '@lucide/svelte/icons/file-search'
import Keyboard from '@lucide/svelte/icons/keyboard'
import LibraryBig from '@lucide/svelte/icons/library-big'
import Lock from '@lucide/svelte/icons/lock'
import Maximize from '@lucide/svelte/icons/maximize-2'
import MessageSquare from '@lucide/svelte/icons/message-square'
import PanelLeft from '@lucide/svelte/icons/panel-left'
import PanelRight from '@lucide/svelte/icons/panel-right'
import Plus from '@lucide/svelte/icons/plus'
import Replace from '@lucide/svelte/icons/replace'
import Search from '@lucide/svelte/icons/search'
import Settings from '@lucide/svelte/icons/settings'
import Trash from '@lucide/svelte/icons/trash-2'
import UserRound from '@lucide/svelte/icons/user-round'
import Users from '@lucide/svelte/icons/users'
import X from '@lucide/svelte/icons/x'
import { theme, themes } from '../account/theme'
import { creatableKinds, kindIcons } from '../binder/kinds'
import type { NoteActions } from '../binder/note-actions.svelte'
import { chatTab } from '../project/layout'
import type { Project, RoomDialog } from '../project/project.svelte'
import type { Icon } from '../ui'
import { aiCommands } from './ai-commands'

/** Something to do in the room. The palette, the keys, the menus and the list of shortcuts all draw on these. */
export interface RoomCommand {
  label: string
  icon: Icon
  /** Such as `Mod+Shift+O`. */
  keys?: string
  run: () => unknown
}

export const focusKeys = 'Mod+.'
export const closeKeys = 'Mod+Alt+W'

function command(label: string, icon: Icon, run: () => unknown, keys?: string): RoomCommand {
  return { label, icon, run, keys }
}

const offered = (commands: (RoomCommand | false | undefined)[]) => commands.filter((each) => !!each)
const opener = (project: Project, dialog: RoomDialog) => () => (project.dialog = dialog)

export function paletteCommand(project: Project): RoomCommand {
  return command('Command palette', Command, opener(project, { name: 'palette' }), 'Mod+P')
}

export function searchCommand(project: Project): RoomCommand {
  return command('Search the project', Search, opener(project, { name: 'search' }), 'Mod+Shift+O')
}

export function projectCommands(project: Project): RoomCommand[] {
  return offered([
    command('All projects', LibraryBig, () => goto(resolve('/'))),
    command('Export…', Download, opener(project, { name: 'export' })),
    canManage(project.access.role) && command('Share…', Users, () => project.showSettings('people')),
    command('Keyboard shortcuts', Keyboard, opener(project, { name: 'shortcuts' }), 'Mod+/'),
  ])
}

export function tabCommands(project: Project): RoomCommand[] {
  const { tabs, panes } = project
  const { active, all } = tabs
  const several = all.length > 1
  const choose = (where: 'tab' | 'split') => opener(project, { name: 'go', where })
  return offered([
    command('Open in a new tab…', Plus, choose('tab')),
    !panes.narrow && command('Open in a split…', Columns, choose('split'), 'Mod+Alt+\\'),
    active &&
      several &&
      !panes.narrow &&
      command('Move this tab to the other side', Columns, () => tabs.show(active, 'split')),
    project.canUseAi &&
      !all.includes(chatTab) &&
      command('Open the chat as a pane', MessageSquare, () => project.openView('chat', { where: 'split' })),
    active && several && command('Close this tab', X, () => tabs.close(active), closeKeys),
    several && command('Close the other tabs', X, () => tabs.close(...all.filter((tab) => tab !== active))),
  ])
}

function noteCommands(project: Project, actions: NoteActions): RoomCommand[] {
  const note = project.openNote
  const kinds = project.may('note.create') ? creatableKinds.flat() : []
  return offered([
    ...kinds.map((kind) => command(`New ${kind}`, kindIcons[kind], () => actions.create(kind))),
    note &&
      project.may('note.lock', note.id) &&
      command(`${note.locked ? 'Unlock' : 'Lock'} this note`, Lock, () =>
        actions.lock(note.id, !note.locked),
      ),
    note &&
      project.may('note.trash', note.id) &&
      command('Move this note to the trash', Trash, () => actions.trash(note)),
    project.may('note.restore') && command('Open the trash', Trash, opener(project, { name: 'trash' })),
  ])
}

function paneCommands(project: Project): RoomCommand[] {
  const { panes, tabs } = project
  return [
    command('Next tab', ArrowRight, () => tabs.cycle(1), 'Alt+PageDown'),
    command('Previous tab', ArrowLeft, () => tabs.cycle(-1), 'Alt+PageUp'),
    command('Focus mode', Maximize, () => (panes.focused = !panes.focused), focusKeys),
    command('Show or hide the binder', PanelLeft, () => panes.toggle('binder'), 'Mod+Alt+['),
    command('Show or hide the sidebar', PanelRight, () => panes.toggle('sidebar'), 'Mod+Alt+]'),
    ...(['comments', 'details', 'versions'] as const).map((tab) =>
      command(`Show ${tab}`, PanelRight, () => project.showSidebar(tab)),
    ),
  ]
}

/** All that this person can do here now. */
export function roomCommands(project: Project, actions: NoteActions): RoomCommand[] {
  return offered([
    ...aiCommands(project),
    searchCommand(project),
    command('Go to a note or view…', FileSearch, opener(project, { name: 'go' }), 'Mod+O'),
    project.may('text.replaceAll') &&
      command('Replace across the project…', Replace, () => project.offerReplace()),
    ...projectCommands(project),
    ...tabCommands(project),
    ...paneCommands(project),
    ...noteCommands(project, actions),
    command('Settings', Settings, () => project.showSettings(), 'Mod+,'),
    command('Account', UserRound, () => project.showSettings('account')),
    ...themes.map(({ id, label, icon }) => command(`Theme: ${label}`, icon, () => (theme.value = id))),
  ])
}
