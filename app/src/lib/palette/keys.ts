import { keydownHandler } from '@tiptap/pm/keymap'
import type { EditorView } from '@tiptap/pm/view'
import type { Where } from '../project/layout'
import type { MenuItem } from '../ui'
import type { RoomCommand } from './commands'

const onMac = /Mac|iP(hone|ad)/.test(navigator.platform)
const arrows = { ArrowUp: '↑', ArrowDown: '↓', ArrowLeft: '←', ArrowRight: '→' }
const keyNames: Record<string, string> = onMac
  ? { ...arrows, Mod: '⌘', Alt: '⌥', Shift: '⇧', Enter: '↩' }
  : { ...arrows, Mod: 'Ctrl' }

/** Keys such as `Mod+Shift+O`, as this computer's keyboard labels them. */
export function showKeys(keys: string): string {
  return keys
    .split('+')
    .map((key) => keyNames[key] ?? key)
    .join(onMac ? '' : '+')
}

/** The command whose keys were pressed. The editor's keymap decides, since it knows non-Latin layouts and AltGr. */
export function commandFor(event: KeyboardEvent, commands: RoomCommand[]): RoomCommand | undefined {
  let pressed: RoomCommand | undefined
  const bindings = commands.flatMap((command) => {
    const name = command.keys?.replaceAll('+', '-').replace(/-\w$/, (letter) => letter.toLowerCase())
    return name ? [[name, () => Boolean((pressed = command))] as const] : []
  })
  keydownHandler(Object.fromEntries(bindings))({} as EditorView, event)
  return pressed
}

/** Where Enter or a click opens something: with Mod in a tab, and with Mod+Alt in a split. */
export function whereFor({ ctrlKey, metaKey, altKey }: KeyboardEvent | MouseEvent): Where | undefined {
  if (ctrlKey || metaKey) return altKey ? 'split' : 'tab'
  return undefined
}

export function menuItems(commands: RoomCommand[]): MenuItem[] {
  return commands.map(({ label, icon, keys, run }) => ({
    label,
    icon,
    shortcut: keys && showKeys(keys),
    onselect: run,
  }))
}
