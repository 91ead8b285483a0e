import { endsSentence, isFull } from '../text/markdown-lines.js'
import { listedEntries, type Entry } from './contents-list.js'
import { readLabel, undecorated, type HeadingLabel } from './heading-label.js'

/** A heading in plain text, on the lines from `line` up to `end`. */
export interface TextHeading extends Entry {
  line: number
  end: number
  title: string
}

const isBlank = (line: string | undefined): boolean => !line?.trim()
const isUnderline = (line: string | undefined): boolean => /^\s*(?:={3,}|-{3,}|~{3,})\s*$/.test(line ?? '')
const isShouted = (line: string): boolean => /\p{Lu}{2}/u.test(line) && !/\p{Ll}/u.test(line)

export function isMatter({ type }: HeadingLabel): boolean {
  return type === 'matter' || type === 'contents'
}

/** Finds the headings of a text that has no markup for them. `width` is what it was wrapped to. */
export function findHeadings(lines: readonly string[], width: number | undefined): TextHeading[] {
  const text = new Lines(lines, width)
  const candidates = text.measure(text.labelled())
  const listed = listedEntries(candidates)
  let found = candidates.filter((each) => !listed.has(each))
  const hasChapters = found.some(({ label }) => label.type === 'chapter')
  found = hasChapters ? found.filter(({ label }) => label.type !== 'numeral') : withNumerals(found)
  if (found.every(({ label }) => isMatter(label))) {
    found = [...found, ...text.shouted(new Set(found.map(({ line }) => line)))].sort(
      (a, b) => a.line - b.line,
    )
  }

  const first = found.findIndex(({ label }) => !isMatter(label))
  const last = found.findLastIndex(({ label }) => !isMatter(label))
  if (first < 0) return []
  return text.measure(
    text.withTitles(found.filter(({ label }, at) => !isMatter(label) || at < first || at > last)),
  )
}

/** Keeps the numerals of the one style that best counts up from one, with text under each. */
function withNumerals(found: readonly TextHeading[]): TextHeading[] {
  const counts = new Map<string, { kept: TextHeading[]; last: number; part: number }>()
  let part = 0
  for (const heading of found) {
    const { type, series, number, titled } = heading.label
    if (type === 'part' || type === 'epilogue') part++
    if (type !== 'numeral' || (titled && heading.length === 0)) continue
    const count = counts.get(series) ?? { kept: [], last: 0, part }
    counts.set(series, count)
    // Number words are known up to twenty; past that, any will do.
    const value = number ?? (count.last >= 20 ? count.last + 1 : -1)
    const step = value - count.last
    if (step === 1 || (step === 2 && count.last > 0) || (value === 1 && count.part !== part)) {
      Object.assign(count, { last: value, part })
      count.kept.push(heading)
    }
  }
  const written = (kept: TextHeading[]): number => kept.filter(({ length }) => length > 0).length
  const [best = []] = Array.from(counts.values(), ({ kept }) => kept).sort((a, b) => written(b) - written(a))
  const chosen = new Set(written(best) > 1 ? best : [])
  return found.filter((heading) => heading.label.type !== 'numeral' || chosen.has(heading))
}

class Lines {
  constructor(
    private readonly lines: readonly string[],
    private readonly width: number | undefined,
  ) {}

  /** Whether the line at `index` runs on into the next. */
  #wraps(index: number): boolean {
    const [line, next] = [this.lines[index], this.lines[index + 1]]
    if (isBlank(line) || isBlank(next) || this.width === undefined) return false
    return isFull(line!.trim(), next!, this.width)
  }

  #heading(line: number, label: HeadingLabel): TextHeading | undefined {
    let last = line
    while (label.titled && this.#wraps(last) && last - line < 6 && !readLabel(this.lines[last + 1]!)) last++
    const words = this.lines.slice(line, last + 1).join(' ')
    const runsOn = last > line && (!isBlank(this.lines[last + 1]) || label.type !== 'chapter')
    if (runsOn && label.type !== 'chapter') return undefined
    if (runsOn) last = line
    const end = last + (isUnderline(this.lines[last + 1]) ? 2 : 1)
    return { line, end, label, title: undecorated(runsOn ? this.lines[line]! : words), length: 0 }
  }

  labelled(): TextHeading[] {
    const found: TextHeading[] = []
    this.lines.forEach((line, index) => {
      const previous = found.at(-1)?.end ?? 0
      if (isBlank(line) || index < previous) return
      const continues = this.#wraps(index - 1) && index > previous
      if (continues && (!endsSentence(this.lines[index - 1]!) || this.#wraps(index))) return
      const label = readLabel(line)
      if (!label || (label.type !== 'chapter' && isSentence(line, label)) || (continues && isMatter(label)))
        return
      const heading = this.#heading(index, label)
      if (heading) found.push(heading)
    })
    return found
  }

  /** The last resort: short lines in capitals that stand alone, each with a fair stretch of text under it. */
  shouted(taken: ReadonlySet<number>): TextHeading[] {
    const found = this.lines.flatMap((line, index) => {
      const alone = isBlank(this.lines[index - 1]) && isBlank(this.lines[index + 1]) && !taken.has(index)
      if (!alone || line.length > 80 || !isShouted(line) || /["“”!?*]|THE END/.test(line)) return []
      return this.#heading(index, { type: 'chapter', series: 'capitals', key: line, titled: true }) ?? []
    })
    const full = this.measure(found).filter(({ length }) => length >= 200)
    return full.length > 1 ? full : []
  }

  /** A bare numeral may be a section within a chapter, so it does not end what is under a fuller heading. */
  measure(headings: readonly TextHeading[]): TextHeading[] {
    const ends = [this.lines.length, this.lines.length, this.lines.length]
    return headings
      .toReversed()
      .map((heading) => {
        const rank = heading.label.type !== 'numeral' ? 0 : heading.label.titled ? 1 : 2
        const holdsChapters = ['part', 'epilogue'].includes(heading.label.type)
        const under = this.lines.slice(heading.end, ends[holdsChapters ? 2 : rank])
        ends.fill(heading.line, rank)
        return { ...heading, length: under.reduce((sum, line) => sum + line.trim().length, 0) }
      })
      .reverse()
  }

  /** Where most headings of a series have a short line under them, that line is the title. */
  withTitles(headings: readonly TextHeading[]): TextHeading[] {
    const titleLines = headings.map((heading, index) => this.#titleLine(heading, headings[index + 1]?.line))
    const balance = new Map<string, number>()
    headings.forEach(({ label: { series } }, index) => {
      balance.set(series, (balance.get(series) ?? 0) + (titleLines[index] === undefined ? -1 : 1))
    })
    return headings.map((heading, index) => {
      const line = titleLines[index]
      if (line === undefined || balance.get(heading.label.series)! <= 0) return heading
      const joint = /[.:]$/.test(heading.title) ? ' ' : ': '
      const end = line + (isUnderline(this.lines[line + 1]) ? 2 : 1)
      return { ...heading, end, title: heading.title + joint + undecorated(this.lines[line]!) }
    })
  }

  #titleLine({ label, end }: TextHeading, next = this.lines.length): number | undefined {
    if (label.titled || isMatter(label)) return undefined
    let index = end
    while (index < next && isBlank(this.lines[index])) index++
    if (index >= next) return undefined
    const title = undecorated(this.lines[index]!)
    const following = this.lines.slice(index + 1, next).find((line) => !isBlank(line))
    const hasText = label.type === 'part' || following !== undefined
    const runsOn = this.#wraps(index) || /^\p{Ll}/u.test(following ?? '')
    if (!hasText || runsOn || title.length > 90 || !/^[\p{L}\p{N}]/u.test(title)) return undefined
    if (readLabel(title)?.titled === false) return undefined
    const isTitleCase = !/(?:^| )\p{Ll}{4}/u.test(title) && / \p{Lu}/u.test(title) && index === end
    return /[,;:，]$/.test(title) || (endsSentence(title) && !isShouted(title) && !isTitleCase)
      ? undefined
      : index
  }
}

/** Labels other than "Chapter" also open ordinary sentences: "Part two: they waited all night." */
function isSentence(line: string, { type, titled }: HeadingLabel): boolean {
  if (/^\s*\p{Ll}/u.test(line) && endsSentence(line)) return true
  if (!titled) return false
  const words = line.split(/\s+/).filter((word) => /^\p{Ll}{3}/u.test(word)).length
  return endsSentence(line) && words > (type === 'numeral' ? 3 : 2)
}
