/** What a tab holds: a note, a story view, or the chat. Each is in at most one tab. */
export type Tab = `note:${string}` | `view:${string}`
export const chatTab: Tab = 'view:chat'

/** In the place of the present tab, in a new one beside it, or on the other side of the split. */
export type Where = 'here' | 'tab' | 'split'

export interface TabGroup {
  tabs: Tab[]
  active: Tab
}

/** The tabs on the page: one group, or two side by side. A group is never empty. */
export interface Layout {
  groups: TabGroup[]
  focused: number
}

export const emptyLayout: Layout = { groups: [], focused: 0 }

export function subjectOf(tab: Tab | undefined, kind: 'note' | 'view'): string | undefined {
  return tab?.startsWith(`${kind}:`) ? tab.slice(kind.length + 1) : undefined
}

export function tabsOf({ groups }: Layout): Tab[] {
  return groups.flatMap(({ tabs }) => tabs)
}

export function activeTab({ groups, focused }: Layout): Tab | undefined {
  return groups[focused]?.active
}

/** Shows a tab and focuses its group. One that is open already stays where it is, unless it is sent across the split. */
export function withTab(layout: Layout, tab: Tab, where: Where): Layout {
  const { groups, focused } = layout
  const present = groups[focused]
  if (!present) return { groups: [{ tabs: [tab], active: tab }], focused: 0 }
  const holder = groups.findIndex(({ tabs }) => tabs.includes(tab))
  if (holder >= 0 && (where !== 'split' || holder !== focused)) {
    return { groups: groups.with(holder, { ...groups[holder]!, active: tab }), focused: holder }
  }
  // What the chat points to never takes the chat's place.
  const besideChat = where === 'here' && present.active === chatTab
  if (where !== 'split' && !besideChat) {
    return { groups: groups.with(focused, inserted(present, tab, where === 'here')), focused }
  }
  const other = groups[1 - focused]
  const target = other ? inserted(other, tab, besideChat) : { tabs: [tab], active: tab }
  const source = removed(present, tab)
  if (!source) return { groups: [target], focused: 0 }
  return { groups: focused === 0 ? [source, target] : [target, source], focused: 1 - focused }
}

/** A group that is left empty closes. */
export function withoutTab(layout: Layout, tab: Tab): Layout {
  const groups = layout.groups.flatMap((group) => removed(group, tab) ?? [])
  return { groups, focused: groups.length === 2 ? layout.focused : 0 }
}

function inserted({ tabs, active }: TabGroup, tab: Tab, replacing: boolean): TabGroup {
  const added = replacing ? [tab] : [active, tab]
  return { tabs: tabs.toSpliced(tabs.indexOf(active), 1, ...added), active: tab }
}

function removed(group: TabGroup, tab: Tab): TabGroup | undefined {
  const tabs = group.tabs.filter((other) => other !== tab)
  const active = group.active === tab ? (tabs[group.tabs.indexOf(tab)] ?? tabs.at(-1)) : group.active
  return active && { tabs, active }
}
