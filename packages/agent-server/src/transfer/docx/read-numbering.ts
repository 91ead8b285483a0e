import { languages } from '../heading-words.js'
import { childOf, childrenOf, valueOf, type Element } from './parts.js'

export interface Marker {
  isBullet: boolean
  /** As Word would show it, such as `Chapter 3` or `•`. */
  label: string
}

const numerals = {
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
}
const counting = languages[0]!.counting!.split(/\s+/)

function roman(number: number): string {
  const [letters, value] = Object.entries(numerals).find(([, each]) => each <= number) ?? []
  return value ? letters + roman(number - value) : ''
}

function spell(number: number, format = '', inEnglish: boolean): string {
  if (number < 1 || number >= 4_000) return String(number)
  if (format === 'cardinalText' && inEnglish && number <= counting.length)
    return counting[number - 1]!.replace(/^./, (first) => first.toUpperCase())
  const isLetter = format.endsWith('Letter') && number <= 26
  const text = format.endsWith('Roman')
    ? roman(number)
    : isLetter
      ? (number + 9).toString(36)
      : String(number)
  return format.startsWith('upper') ? text.toUpperCase() : text
}

/** Counts a document's automatic numbers, which are nowhere in its text. */
export class Numbering {
  readonly #lists = new Map<
    string | undefined,
    { levels: (Element | undefined)[]; counts: number[]; restarts: Map<number, number> }
  >()

  constructor(root: Element | undefined) {
    const definitions = new Map(
      childrenOf(root, 'abstractNum').map((each) => [
        each.attributes.abstractNumId,
        { levels: childrenOf(each, 'lvl').slice(0, 9), counts: [] as number[] },
      ]),
    )
    for (const list of childrenOf(root, 'num')) {
      const definition = definitions.get(valueOf(list, 'abstractNumId'))
      const overrides = childrenOf(list, 'lvlOverride')
      const restarts = new Map<number, number>()
      const levels = Array.from({ length: 9 }, (_, depth) => {
        const isHere = ({ attributes }: Element): boolean => attributes.ilvl === String(depth)
        const override = overrides.find(isHere)
        const start = parseInt(valueOf(override, 'startOverride') ?? '')
        if (start >= 0) restarts.set(depth, start)
        return childOf(override, 'lvl') ?? definition?.levels.find(isHere)
      })
      // Lists with one definition continue one count.
      this.#lists.set(list.attributes.numId, { levels, counts: definition?.counts ?? [], restarts })
    }
  }

  isBullet({ id, depth }: { id: string; depth: number }): boolean {
    return valueOf(this.#lists.get(id)?.levels[depth], 'numFmt') === 'bullet'
  }

  /** The marker of the next paragraph in a list. */
  next({ id, depth }: { id: string; depth: number }): Marker | undefined {
    const list = this.#lists.get(id)
    if (!list?.levels[depth]) return undefined
    const { levels, counts, restarts } = list
    const startOf = (at: number): number => parseInt(valueOf(levels[at], 'start') ?? '') || 1
    counts[depth] = restarts.get(depth) ?? (counts[depth] ?? startOf(depth) - 1) + 1
    counts.length = depth + 1
    restarts.delete(depth)

    const pattern = (valueOf(levels[depth], 'lvlText') ?? '').slice(0, 100)
    const label = pattern.replace(/%([1-9])/g, (_, place: string) => {
      const at = Number(place) - 1
      const format = valueOf(levels[at], 'numFmt')
      return format === 'none'
        ? ''
        : spell(counts[at] ?? startOf(at), format, /chapter|part|book/i.test(pattern))
    })
    return label.trim() ? { isBullet: this.isBullet({ id, depth }), label: label.trim() } : undefined
  }
}
