import type { BlockJson, InlineJson } from '@inkwarden/protocol/document'
import { endsSentence, unwrap, wrapWidth } from '../text/markdown-lines.js'
import { paragraphOf, withLineBreaks } from '../text/markdown-read.js'
import { frontMatter, headed, section, type Book } from './sections.js'
import { findHeadings, isMatter, type TextHeading } from './text-headings.js'

export const isOrnament = (line: string): boolean =>
  /^(?:[*#~⁂❦❧§◆◇＊※☆★\s]+|[-–—_=•·+\s]{3,})$/u.test(line.trim())

/** Stretches of lines with no blank between. An ornament is a stretch of its own. */
export function runsOf(lines: readonly string[]): string[][] {
  const runs: string[][] = [[]]
  for (const line of lines) {
    if (!line.trim()) runs.push([])
    else if (isOrnament(line)) runs.push([line], [])
    else runs.at(-1)!.push(line)
  }
  return runs.filter((run) => run.length > 0)
}

/** `_italics_`, even inside a word, and `*italics*` or `**bold**` round whole words. */
const emphasis =
  /(?<!_)_(?![\s_])([^_]+)(?<!\s)_(?!_)|(?<![\p{L}\p{N}*])(\*\*?)(?=[\p{L}\p{N}“‘"'])([^*]+)(?<!\s)\2(?![\p{L}\p{N}*])/gu

function withEmphasis(text: string): InlineJson[] {
  const content: InlineJson[][] = []
  let from = 0
  for (const { 0: whole, 1: underscored, 2: stars, 3: starred, index } of text.matchAll(emphasis)) {
    const inside = [text[index - 1], text[index + whole.length]].map((each) =>
      /[\p{sc=Latin}\d]/u.test(each ?? ''),
    )
    // A name such as snake_case_name, or two of them.
    if (inside[0] && inside[1]) continue
    const marks = [{ type: stars === '**' ? ('bold' as const) : ('italic' as const) }]
    const marked = withLineBreaks(underscored ?? starred!).map((each) =>
      each.text ? { ...each, marks } : each,
    )
    content.push(withLineBreaks(text.slice(from, index)), marked)
    from = index + whole.length
  }
  return [...content.flat(), ...withLineBreaks(text.slice(from))]
}

function readProse(lines: readonly string[], width: number | undefined): BlockJson[] {
  return runsOf(lines).flatMap((run): BlockJson[] => {
    if (isOrnament(run[0]!)) return [{ type: 'sceneBreak' }]
    return unwrap(run, width)
      .split('\n\n')
      .map((text) => paragraphOf(withEmphasis(text)))
  })
}

/** Parts nest in the order that their series first appear. A closing epilogue belongs to no part. */
function placesOf(
  headings: readonly TextHeading[],
): { level: number; kind: 'folder' | 'chapter' | 'note' }[] {
  const parts = [
    ...new Set(headings.filter(({ label }) => label.type === 'part').map(({ label }) => label.series)),
  ]
  const lastNumbered = headings.findLastIndex(({ label }) => ['chapter', 'numeral'].includes(label.type))
  const storyStart = headings.findIndex(({ label }) => !isMatter(label))
  const depthOf = (heading?: TextHeading): number => {
    if (!heading || isMatter(heading.label)) return 0
    return heading.label.type === 'part' ? parts.indexOf(heading.label.series) : parts.length + 1
  }
  return headings.map((heading, index) => {
    const { label, length } = heading
    const next = headings[index + 1]
    if (isMatter(label)) return { level: index < storyStart ? Infinity : 0, kind: 'note' }
    if (label.type === 'part') {
      return {
        level: depthOf(heading),
        kind: depthOf(next) > depthOf(heading) || length === 0 ? 'folder' : 'chapter',
      }
    }
    const holdsChapters =
      length === 0 && index < lastNumbered && (label.type === 'epilogue' || parts.length > 0)
    if (holdsChapters && next?.label.type !== 'part' && ['epilogue', 'named'].includes(label.type)) {
      return { level: 0, kind: 'folder' }
    }
    return {
      level: label.type === 'epilogue' && index > lastNumbered ? 0 : depthOf(heading),
      kind: 'chapter',
    }
  })
}

function titleOf(front: readonly string[]): string | undefined {
  const stated = front.slice(0, 60).find((line) => /^Title: +\S/.test(line))
  const first = front.find((line) => line.trim())?.trim() ?? ''
  if (stated) return stated.slice('Title:'.length)
  return /^[\p{L}\p{N}《]/u.test(first) && first.length <= 80 && !endsSentence(first) ? first : undefined
}

/** Splits text whose headings are ordinary lines. `readBody` reads what is under each, if that is not plain text. */
export function readPlainText(text: string, name: string, readBody?: (text: string) => BlockJson[]): Book {
  const lines = text.split('\n')
  const width = wrapWidth(runsOf(lines))
  const blocksOf = (from: number, to?: number): BlockJson[] =>
    readBody?.(lines.slice(from, to).join('\n')) ?? readProse(lines.slice(from, to), width)
  return splitLines(lines, name, width, blocksOf)
}

/** Finds the chapters in lines of text. `blocksOf` gives a stretch of those lines as blocks. */
export function splitLines(
  lines: readonly string[],
  name: string,
  width: number | undefined,
  blocksOf: (from: number, to?: number) => BlockJson[],
): Book {
  const licence = lines.findIndex((line) => /^[* ]{0,8}end of (?:the |this )?project gutenberg/i.test(line))
  const storyEnd = licence < 0 ? lines.length : licence
  const headings = findHeadings(lines.slice(0, storyEnd), width)
  const header =
    lines.findIndex((line) => /^[* ]{0,8}start of (?:the |this )?project gutenberg/i.test(line)) + 1
  const storyStart = headings[0]?.line ?? Math.min(header, storyEnd)
  const title = titleOf(lines.slice(0, storyStart)) ?? name

  const places = placesOf(headings)
  const story = headings.map((heading, index) => {
    const { level, kind } = places[index]!
    return headed(
      level,
      { kind, title: heading.title },
      blocksOf(heading.line, heading.end),
      blocksOf(heading.end, headings[index + 1]?.line ?? storyEnd),
    )
  })
  if (story.length === 0) story.push(section(0, { kind: 'chapter', title }, blocksOf(storyStart, storyEnd)))
  const front = frontMatter(blocksOf(0, storyStart))
  const back = section(0, { kind: 'note', title: 'Back matter' }, blocksOf(storyEnd))
  if (front.blocks.length > 0) story.unshift(front)
  if (back.blocks.length > 0) story.push(back)
  return { title, sections: story }
}

export function readPlainNote(text: string): BlockJson[] {
  const lines = text.split('\n')
  return readProse(lines, wrapWidth(runsOf(lines)))
}
