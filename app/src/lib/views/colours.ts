import type { RecordOf } from '@inkwarden/protocol'

const hues: Record<RecordOf<'thread'>['colour'], number> = {
  red: 27,
  orange: 58,
  yellow: 95,
  green: 145,
  teal: 195,
  blue: 250,
  purple: 305,
  pink: 350,
}

/** A thread's colour in CSS, for lines and marks in either theme. It is not for text. */
export function threadColour(colour: keyof typeof hues): string {
  return `light-dark(oklch(0.6 0.13 ${hues[colour]}), oklch(0.74 0.11 ${hues[colour]}))`
}
