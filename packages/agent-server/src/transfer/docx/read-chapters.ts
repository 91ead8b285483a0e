import type { BlockJson } from '@inkwarden/protocol/document'
import { endsSentence } from '../../text/markdown-lines.js'
import { readLabel } from '../heading-label.js'
import { splitAtHeadings, type Outline, type Part } from '../import-markdown.js'
import { splitLines } from '../import-text.js'
import { wordsOf, type Book, type Section } from '../sections.js'
import type { WordBlock } from './read-blocks.js'
import { blocksFrom, isBlank, linesOf, pastedWidth } from './read-lines.js'

/** Above every heading. */
const titleLevel = 0.5

/** Where blank paragraphs are rare, one between two paragraphs of prose is a scene break. */
function withBreaks(all: readonly WordBlock[]): WordBlock[] {
  const gaps = all.filter(({ block }, at) => isBlank(block) && at > 0 && !isBlank(all[at - 1]!.block))
  const isProse = (each: WordBlock | undefined): boolean =>
    each?.block.attrs?.style === 'body' &&
    each.mayHead &&
    endsSentence(wordsOf(each.block)) &&
    !readLabel(wordsOf(each.block))
  const opening = new Set(gaps)
  const kept = all.filter((each) => !isBlank(each.block) || opening.has(each))
  if (gaps.length * 4 > kept.length - gaps.length) return kept
  return kept.map((each, at) =>
    isBlank(each.block) && isProse(kept[at - 1]) && isProse(kept[at + 1])
      ? { ...each, block: { type: 'sceneBreak' } }
      : each,
  )
}

/** `Chapter 3` and the heading right under it are one title, unless that is the first of several sections. */
function withJoinedTitles(parts: readonly Part[]): Part[] {
  const headings = parts.flatMap((part, at) => (part.level ? { ...part, level: part.level, at } : []))
  const titles = new Set<number>()
  headings.forEach(({ block, level, at }, index) => {
    const [next, after] = [headings[index + 1], headings[index + 2]]
    if (next?.at !== at + 1 || next.level < level || (after?.level ?? 0) > level) return
    const label = readLabel(wordsOf(block))
    const isNumber = label && !label.titled && (label.type === 'chapter' || label.type === 'numeral')
    const title = wordsOf(next.block)
    if (isNumber && level > titleLevel && title.trim() && !readLabel(title)) titles.add(next.at)
  })
  return parts.flatMap((part, at) => {
    if (!titles.has(at + 1)) return titles.has(at) ? [] : part
    const joint = { type: 'text' as const, text: /[.:]$/.test(wordsOf(part.block)) ? ' ' : ': ' }
    const content = [...part.block.content!, joint, ...parts[at + 1]!.block.content!]
    return { ...part, block: { ...part.block, content } }
  })
}

function byStyles(blocks: readonly WordBlock[], width: number | undefined): Outline {
  const titles = blocks.filter(({ purpose, block }) => purpose === 'title' && block.content)
  // Some writers give every chapter the Title style. A lone one among headings is only text.
  const heads = titles.length > 1 || titles[0] === blocks.find((each) => each.level ?? each === titles[0])
  const parts = blocks.flatMap(({ block, level, purpose }): Part | [] => {
    if (isBlank(block) && width === undefined) return []
    return { block, level: heads && purpose === 'title' && block.content ? titleLevel : level }
  })
  const { title, sections } = splitAtHeadings(withJoinedTitles(parts))
  if (width !== undefined)
    for (const each of sections) each.blocks = blocksFrom(linesOf(each.blocks, true), width)
  return { title, sections: sections.slice(sections[0]!.blocks.length > 0 ? 0 : 1) }
}

/** `openers` holds the block that each section's heading starts in. */
function byLines(
  blocks: readonly WordBlock[],
  name: string,
  width: number | undefined,
): Book & { openers: Map<unknown, BlockJson | undefined> } {
  const barred = new Set(blocks.filter(({ mayHead }) => !mayHead).map(({ block }) => block))
  const lines = linesOf(
    blocks.map(({ block }) => block),
    width !== undefined,
  )
  // Nothing that opens like speech is taken for a heading.
  const texts = lines.map(({ text, block }) => (text && barred.has(block!) ? `“${text}` : text))
  const openers = new Map<unknown, BlockJson | undefined>()
  const book = splitLines(texts, name, width, (from, to) => {
    const made = blocksFrom(lines.slice(from, to), width)
    openers.set(made, lines[from]?.block)
    return made
  })
  return { ...book, openers }
}

/** Short lines over prose that open a page become headings; or, if too few do, those that are bold or centred. */
function withHeadingsByLook(all: readonly WordBlock[]): WordBlock[] {
  const isShort = ({ block }: WordBlock): boolean =>
    /^[\p{L}\p{N}].{0,79}$/u.test(wordsOf(block)) && !/[.,;:。”"»]$/.test(wordsOf(block))
  const isBold = ({ block }: WordBlock): boolean =>
    block.content!.every(({ text, marks }) => !text?.trim() || marks?.some(({ type }) => type === 'bold'))
  const written = all.filter(({ block }) => block.content)
  const overProse = written.filter(
    (each, at) => each.mayHead && isShort(each) && written[at + 1] && !isShort(written[at + 1]!),
  )
  const opening = overProse.filter(({ opensPage }) => opensPage)
  const marked = overProse.filter((each) => each.centred || isBold(each))
  const headings = new Set(opening.length > 1 ? opening : marked)
  return all.map((each) => (headings.has(each) ? { ...each, level: 1 } : each))
}

const chaptersOf = ({ sections }: Outline): Section[] =>
  sections.filter(({ fields }) => fields.kind === 'chapter')
const calledChapters = (outline: Outline): Section[] =>
  chaptersOf(outline).filter(
    ({ fields, blocks }) => blocks.length > 0 && readLabel(fields.title)?.type === 'chapter',
  )

/**
 * Heading styles decide the chapters, if the writer used them for that. Otherwise the words do, as in plain text,
 * and failing that their look. A few headings that lack the style of the rest are found too.
 */
export function splitDocument(all: readonly WordBlock[], name: string): Book {
  const width = pastedWidth(all.map(({ block }) => block))
  const blocks = width === undefined ? withBreaks(all) : all
  const stated = blocks.find(({ purpose, block }) => purpose === 'title' && block.content)
  const given = stated && !readLabel(wordsOf(stated.block)) ? wordsOf(stated.block) : undefined
  let styled = byStyles(blocks, width)
  const written = byLines(blocks, given ?? name, width)

  const [[model], found] = [calledChapters(styled), calledChapters(written)]
  const count = chaptersOf(styled).length
  if (model) {
    const missed = new Set(found.map(({ heading }) => written.openers.get(heading)))
    const promoted = blocks.map((each) =>
      missed.has(each.block) && !each.level ? { ...each, level: model.level } : each,
    )
    styled = byStyles(promoted, width)
  }
  const byWords = chaptersOf(written).length
  if (count <= 1 && byWords <= 1 && width === undefined) {
    const looked = byStyles(withHeadingsByLook(blocks), width)
    if (chaptersOf(looked).length > 1)
      return { title: looked.title ?? given ?? written.title, sections: looked.sections }
  }
  const wordsDecide =
    !model && (count === 0 || (count === 1 ? byWords > 1 : found.length > 1 && found.length * 4 >= count))
  if (wordsDecide) return { title: given ?? written.title, sections: written.sections }
  return { title: styled.title ?? given ?? written.title, sections: styled.sections }
}

/** A document that is one note: its blocks, and the heading that opens it, if one does. */
export function wholeDocument(all: readonly WordBlock[]): { heading?: BlockJson; blocks: BlockJson[] } {
  const width = pastedWidth(all.map(({ block }) => block))
  const kept = width === undefined ? withBreaks(all) : all
  const first = kept.find(({ block }) => !isBlank(block))
  const opening = first?.block.content && wordsOf(first.block)
  const heads =
    opening && (first.level ?? (first.purpose === 'title' || (opening.length < 100 && readLabel(opening))))
  const rest = kept.filter((each) => !heads || each !== first).map(({ block }) => block)
  return {
    heading: heads ? first.block : undefined,
    blocks: blocksFrom(linesOf(rest, width !== undefined), width),
  }
}
