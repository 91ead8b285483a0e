import type { CanonStatus, NoteKind } from '@inkwarden/protocol'
import BadgeCheck from '@lucide/svelte/icons/badge-check'
import BookMarked from '@lucide/svelte/icons/book-marked'
import BookOpen from '@lucide/svelte/icons/book-open'
import CalendarRange from '@lucide/svelte/icons/calendar-range'
import CircleDashed from '@lucide/svelte/icons/circle-dashed'
import CircleOff from '@lucide/svelte/icons/circle-off'
import Eraser from '@lucide/svelte/icons/eraser'
import FileText from '@lucide/svelte/icons/file-text'
import Flag from '@lucide/svelte/icons/flag'
import Folder from '@lucide/svelte/icons/folder'
import KeyRound from '@lucide/svelte/icons/key-round'
import Library from '@lucide/svelte/icons/library'
import MapPin from '@lucide/svelte/icons/map-pin'
import Shapes from '@lucide/svelte/icons/shapes'
import StickyNote from '@lucide/svelte/icons/sticky-note'
import UserRound from '@lucide/svelte/icons/user-round'
import type { Icon } from '../ui'

export const kindIcons: Record<NoteKind, Icon> = {
  folder: Folder,
  chapter: BookOpen,
  scene: FileText,
  note: StickyNote,
  character: UserRound,
  location: MapPin,
  faction: Flag,
  prop: KeyRound,
  lore: BookMarked,
  research: Library,
  canvas: Shapes,
  timeline: CalendarRange,
}

/** A draft, which most notes are, has no mark. */
export const canonIcons: Partial<Record<CanonStatus, Icon>> = {
  canon: BadgeCheck,
  speculative: CircleDashed,
  retconned: Eraser,
  'non-canon': CircleOff,
}

/** The kinds whose title is a name that the prose uses. */
export const namedKinds: NoteKind[] = ['character', 'location', 'faction', 'prop', 'lore']

/** The kinds that the binder offers to create, in groups: the manuscript, its world, and the rest. */
export const creatableKinds: NoteKind[][] = [
  ['scene', 'chapter', 'folder'],
  namedKinds,
  ['note', 'research', 'canvas', 'timeline'],
]
