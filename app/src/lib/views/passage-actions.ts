import type { NoteKind } from '@inkwarden/protocol'
import CalendarPlus from '@lucide/svelte/icons/calendar-plus'
import Flower from '@lucide/svelte/icons/flower'
import Sprout from '@lucide/svelte/icons/sprout'

const actions = [
  { action: 'plant', label: 'Plant a setup here', icon: Sprout },
  { action: 'payoff', label: 'Pay off a setup here', icon: Flower },
  { action: 'event', label: 'Anchor an event here', icon: CalendarPlus },
] as const
export type PassageAction = (typeof actions)[number]['action']

/** What can be tied to a block in a note of this kind. Setups belong to the manuscript. */
export function passageActions(kind: NoteKind): (typeof actions)[number][] {
  return actions.filter(({ action }) => action === 'event' || kind === 'scene' || kind === 'chapter')
}
