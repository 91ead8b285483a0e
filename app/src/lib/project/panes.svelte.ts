import { MediaQuery } from 'svelte/reactivity'
import { Preference } from '../preference.svelte'

export type Side = 'binder' | 'sidebar'
export const sidebarTabs = ['chat', 'comments', 'details', 'versions'] as const
export type SidebarTab = (typeof sidebarTabs)[number]

/** Pixels. */
export const paneWidths = {
  binder: { least: 200, usual: 272, most: 480 },
  sidebar: { least: 300, usual: 368, most: 640 },
}

/** Percent of the page that the left side of a split takes. */
export const splitShares = { least: 25, usual: 50, most: 70 }

/** Which panes show beside the page. On a narrow screen they are drawers over it, one at a time. */
export class Panes {
  /** Focus mode: the page alone. Leaving it brings the panes back as they were. */
  focused = $state(false)
  /** Undefined until one is chosen. */
  sidebarTab: SidebarTab | undefined = $state()
  /** The sidebar has nothing to show, and leaves its room to the page until it is asked for. */
  vacant = $state(false)
  readonly widths = {
    binder: new Preference('binder-width', paneWidths.binder.usual),
    sidebar: new Preference('sidebar-width', paneWidths.sidebar.usual),
  }
  readonly share = new Preference('split-share', splitShares.usual)

  readonly #narrow = new MediaQuery('max-width: 60rem')
  readonly #docked = {
    binder: new Preference('binder-shown', true),
    sidebar: new Preference('sidebar-shown', true),
  }
  #drawer: Side | undefined = $state()

  get narrow(): boolean {
    return this.#narrow.current
  }

  /** The pane that is covering the page. */
  get drawer(): Side | undefined {
    return this.narrow ? this.#drawer : undefined
  }

  shows(side: Side): boolean {
    if (this.narrow) return this.#drawer === side
    return !this.focused && this.#docked[side].value && !(side === 'sidebar' && this.vacant)
  }

  toggle(side: Side): void {
    const show = !this.shows(side)
    this.focused = false
    if (side === 'sidebar') this.vacant = false
    if (this.narrow) this.#drawer = show ? side : undefined
    else this.#docked[side].value = show
  }

  closeDrawer(): void {
    this.#drawer = undefined
  }
}
