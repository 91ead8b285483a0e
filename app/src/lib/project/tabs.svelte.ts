import { goto } from '$app/navigation'
import { page } from '$app/state'
import { mainBranch } from '@inkwarden/protocol'
import { Preference } from '../preference.svelte'
import { activeTab, emptyLayout, subjectOf, tabsOf, withoutTab, withTab } from './layout'
import type { Layout, Tab, Where } from './layout'

/** A branch's tabs, as this browser remembers them. The address names the active one, so Back retraces them. */
export class Tabs {
  readonly #projectId: string
  readonly #branchId: string
  readonly #layout: Preference<Layout>
  /** Where a navigation still under way is going, so that the next one builds on it. */
  #destination: URL | undefined

  constructor(projectId: string, branchId: string, personId: string) {
    this.#projectId = projectId
    this.#branchId = branchId
    this.#layout = new Preference(`tabs:${personId}:${projectId}:${branchId}`, emptyLayout)
  }

  get layout(): Layout {
    return this.#layout.value
  }

  get all(): Tab[] {
    return tabsOf(this.layout)
  }

  get active(): Tab | undefined {
    return activeTab(this.layout)
  }

  /** With `replace`, Back does not stop at the tab that was active. */
  show(tab: Tab, where: Where = 'here', { replace = false } = {}): Promise<void> {
    return this.#change(withTab(this.layout, tab, where), replace)
  }

  close(...tabs: Tab[]): Promise<void> {
    return this.#change(tabs.reduce(withoutTab, this.layout), true)
  }

  /** Shows the next tab or the one before, across both sides of the split. */
  async cycle(direction: -1 | 1): Promise<void> {
    const { all, active } = this
    const next = active && all.at((all.indexOf(active) + direction) % all.length)
    if (next) await this.show(next)
  }

  /**
   * Shows what the address names, after Back or a link. An address that names nothing gets the note brought
   * from another branch, if that `exists` here, or else the active tab.
   */
  followAddress(exists: (noteId: string) => boolean): void {
    if (this.#destination) return
    const [note, view] = [page.url.searchParams.get('note'), page.url.searchParams.get('view')]
    const { noteId: brought } = page.state
    const usual: Tab | undefined = brought && exists(brought) ? `note:${brought}` : this.active
    const named: Tab | undefined = note !== null ? `note:${note}` : view ? `view:${view}` : usual
    if (named) void this.show(named, 'here', { replace: true })
  }

  /** Sets or removes parts of the address's query. */
  async navigate(
    query: Record<string, string | undefined>,
    replaceState: boolean,
    state?: App.PageState,
  ): Promise<void> {
    const from = this.#destination ?? page.url
    // A run or a request may finish after its writer has left the room.
    if (!from.pathname.endsWith(this.#projectId)) return
    if ((from.searchParams.get('branch') ?? mainBranch) !== this.#branchId) return
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- built once and never observed
    const url = new URL(from)
    for (const [name, value] of Object.entries(query)) {
      if (value === undefined) url.searchParams.delete(name)
      else url.searchParams.set(name, value)
    }
    if (url.href === from.href) return
    this.#destination = url
    // eslint-disable-next-line svelte/no-navigation-without-resolve -- only the query of this page changes
    await goto(url, { replaceState, state, keepFocus: true, noScroll: true })
    if (this.#destination === url) this.#destination = undefined
  }

  #change(layout: Layout, replace: boolean): Promise<void> {
    this.#layout.value = layout
    const { active } = this
    return this.navigate({ note: subjectOf(active, 'note'), view: subjectOf(active, 'view') }, replace)
  }
}
