import type { Icon } from './icon'

export interface MenuItem {
  label: string
  icon?: Icon
  /** The key that does the same. */
  shortcut?: string
  danger?: boolean
  /** Makes it one of a set of choices. */
  checked?: boolean
  onselect: () => void
}

/** Items in groups, with a rule between groups. A `false` item, and a group left empty, are not shown. */
export type MenuGroups = (MenuItem | false)[][]
