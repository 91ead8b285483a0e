import { formatDate, type StoryTime } from '@inkwarden/protocol'
import type { Moment } from './moments'

/** Widths in pixels, at a zoom of 1. */
const widths = { usualGap: 72, leastGap: 24, break: 84, margin: 28, dayLabel: 116, timeLabel: 42 }
/** A gap this many times the usual one is cut short. */
const breakRatio = 8

export interface Tick {
  x: number
  day?: string
  time?: string
}

/** A long stretch in which nothing begins or ends. It is drawn short. */
export interface Break {
  x: number
  width: number
  minutes: number
}

/**
 * Story time across the page. The moments set its scale: the usual gap between scenes and events gets a readable
 * width, others grow with the logarithm of theirs, and long ones become breaks. So an afternoon and the decades
 * before it fit on one axis, in true order.
 */
export class Axis {
  readonly ticks: Tick[] = []
  readonly breaks: Break[] = []
  readonly #stops: { minute: number; x: number }[] = []

  constructor(moments: readonly Moment[], zoom: number) {
    const story = moments.filter(({ kind }) => kind === 'scene' || kind === 'event')
    const usual = usualGap(story) ?? usualGap(moments) ?? 1
    const latest = moments.reduce((last, { end }) => Math.max(last, end), -Infinity)
    const ends = moments.filter(({ kind, end }) => kind === 'event' || end === latest).map(({ end }) => end)
    let x = widths.margin
    for (const minute of distinct([...moments.map(({ time }) => time.start), ...ends])) {
      const gap = minute - (this.#stops.at(-1)?.minute ?? minute)
      if (gap > usual * breakRatio) {
        const width = widths.break * Math.min(1, zoom)
        this.breaks.push({ x, width, minutes: gap })
        x += width
      } else if (gap > 0) x += zoom * Math.max(widths.leastGap, widths.usualGap * Math.log2(1 + gap / usual))
      this.#stops.push({ minute, x })
    }
    this.#label(moments.map(({ time }) => time))
  }

  x(minute: number): number {
    let [low, high] = [0, this.#stops.length - 1]
    while (high - low > 1) {
      const middle = (low + high) >> 1
      if ((this.#stops[middle]?.minute ?? 0) <= minute) low = middle
      else high = middle
    }
    const [from, to] = [this.#stops[low], this.#stops[high]]
    if (!from || !to || minute >= to.minute) return to?.x ?? 0
    return from.x + ((to.x - from.x) * Math.max(0, minute - from.minute)) / (to.minute - from.minute)
  }

  /** Labels as many times as there is room for. A time of day appears only under its own day. */
  #label(times: StoryTime[]): void {
    let [lastDay, dayRoom, timeRoom] = ['', 0, 0]
    for (const { start, precision } of times.sort((a, b) => a.start - b.start || a.end - b.end)) {
      const x = this.x(start)
      const [day = '', time] = formatDate(start, precision).split(', ')
      const newDay = day !== lastDay
      if (x < timeRoom || (newDay ? x < dayRoom : !time)) continue
      this.ticks.push({ x, day: newDay ? day : undefined, time })
      timeRoom = x + widths.timeLabel
      if (newDay) [lastDay, dayRoom] = [day, x + Math.min(widths.dayLabel, textWidth(day) + 8)]
    }
  }
}

function distinct(minutes: number[]): number[] {
  return [...new Set(minutes)].sort((a, b) => a - b)
}

/** The lower median of the gaps between starts. */
function usualGap(moments: readonly Moment[]): number | undefined {
  const starts = distinct(moments.map(({ time }) => time.start))
  const gaps = starts.slice(1).map((start, index) => start - (starts[index] ?? 0))
  return gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1]
}

/** Roughly, in pixels. Chinese, Japanese and Korean characters are twice as wide. */
function textWidth(text: string): number {
  return 7 * (text.length + (text.match(/[\u2e80-\ud7af]/g)?.length ?? 0))
}

export interface Placed {
  moment: Moment
  x: number
  /** Of its bar. */
  length: number
  /** Of its bar or its words, whichever is more. */
  width: number
  row: number
}

/** Gives each of a lane's moments, earliest first, the highest row where it overlaps no other. */
export function pack(moments: readonly Moment[], axis: Axis): Placed[] {
  const rowEnds: number[] = []
  return moments.map((moment) => {
    const x = axis.x(moment.time.start)
    const length = axis.x(moment.end) - x
    const width = Math.max(length, Math.min(220, Math.max(56, textWidth(moment.label) + 16)))
    const free = rowEnds.findIndex((end) => end <= x)
    const row = free < 0 ? rowEnds.length : free
    rowEnds[row] = x + width + 6
    return { moment, x, length, width, row }
  })
}
