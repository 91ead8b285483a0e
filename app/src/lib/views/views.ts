import type { NoteKind } from '@inkwarden/protocol'
import type { Access } from '@inkwarden/protocol/rules'
import BookCopy from '@lucide/svelte/icons/book-copy'
import ChartGantt from '@lucide/svelte/icons/chart-gantt'
import Grid from '@lucide/svelte/icons/grid-3x3'
import ListTree from '@lucide/svelte/icons/list-tree'
import Play from '@lucide/svelte/icons/play'
import ScanSearch from '@lucide/svelte/icons/scan-search'
import Sprout from '@lucide/svelte/icons/sprout'
import Variable from '@lucide/svelte/icons/variable'
import Waypoints from '@lucide/svelte/icons/waypoints'

/** The views of a whole project, in the order they are offered. */
const storyViews = [
  { id: 'outline', label: 'Outline', icon: ListTree },
  { id: 'timeline', label: 'Timeline', icon: ChartGantt },
  { id: 'relationships', label: 'Relationships', icon: Waypoints },
  { id: 'plot', label: 'Plot grid', icon: Grid },
  { id: 'setups', label: 'Setups', icon: Sprout },
  { id: 'continuity', label: 'Continuity', icon: ScanSearch },
  { id: 'releases', label: 'Releases', icon: BookCopy },
] as const
const branchingViews = [
  { id: 'play', label: 'Play', icon: Play },
  { id: 'library', label: 'Variables, cast, assets', icon: Variable },
] as const
export type View = (typeof storyViews | typeof branchingViews)[number]
export type ViewId = View['id']

/** The story views, with those of the modules that are on. */
export function viewsFor({ switches }: Access): readonly View[] {
  return switches.branching ? [...storyViews, ...branchingViews] : storyViews
}

/** Whether a note of this kind is drawn across its page, in place of text. */
export function fillsPage(kind: NoteKind): boolean {
  return kind === 'canvas' || kind === 'timeline'
}
