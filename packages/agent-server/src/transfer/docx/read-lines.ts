import type { BlockJson, InlineJson } from '@inkwarden/protocol/document'
import { isFull, unwrap, wrapWidth } from '../../text/markdown-lines.js'
import { runsOf } from '../import-text.js'
import { wordsOf } from '../sections.js'

/** A block's text up to a line break. A line with no block is the blank after a paragraph. */
export interface Line {
  text: string
  block?: BlockJson
  content: InlineJson[]
  /** The line break before it. */
  lead?: InlineJson
}

const isTracked = ({ attrs }: BlockJson): boolean => Boolean(attrs?.insertion ?? attrs?.deletion)
export const isBlank = (block: BlockJson): boolean =>
  block.type === 'paragraph' && !block.content && !isTracked(block)

/** A document as plain text would have it. In a wrapped one each paragraph is a line, with blanks of its own. */
export function linesOf(blocks: readonly BlockJson[], wrapped: boolean): Line[] {
  return blocks.flatMap((block) => {
    const lines: Line[] = [{ text: block.type === 'sceneBreak' ? '* * *' : '', block, content: [] }]
    for (const inline of block.content ?? []) {
      if (inline.type === 'hardBreak') lines.push({ text: '', block, content: [], lead: inline })
      else lines.at(-1)!.content.push(inline)
    }
    for (const line of lines) line.text ||= wordsOf({ ...block, content: line.content })
    return wrapped ? lines : [...lines, { text: '', content: [] }]
  })
}

/** The width of a document that was pasted from wrapped text. Verse is not: its lines are uneven, or have capitals. */
export function pastedWidth(blocks: readonly BlockJson[]): number | undefined {
  const runs = runsOf(blocks.map(wordsOf))
  const width = wrapWidth(runs)
  if (width === undefined) return undefined
  const seams = runs.flatMap((run) => run.slice(1).map((next, at) => ({ line: run[at]!, next })))
  const wraps = seams.filter(({ line, next }) => isFull(line, next, width) && !/^\p{Lu}/u.test(next))
  return wraps.length >= 5 && wraps.length * 2 > seams.length ? width : undefined
}

const isProse = ({ block, text }: Line): boolean =>
  block?.attrs?.style === 'body' && !isTracked(block) && text.trim() !== ''

/** What `unwrap` puts before each line that continues a paragraph of wrapped text. */
function seamsOf(lines: readonly Line[], width: number): Map<Line, string> {
  const runs: Line[][] = [[]]
  for (const line of lines) {
    if (isProse(line)) runs.at(-1)!.push(line)
    else runs.push([])
  }
  const seams = new Map<Line, string>()
  for (const run of runs) {
    const text = unwrap(
      run.map((line) => line.text),
      width,
    )
    let at = 0
    for (const line of run) {
      const start = text.indexOf(line.text.trim(), at)
      if (at > 0 && start - at < 2) seams.set(line, text.slice(at, start))
      at = start + line.text.trim().length
    }
  }
  return seams
}

/** Lines as blocks again, without blank ones, and rejoined if they were wrapped to `width`. */
export function blocksFrom(lines: readonly Line[], width: number | undefined): BlockJson[] {
  const seams = width === undefined ? undefined : seamsOf(lines, width)
  const blocks: BlockJson[] = []
  for (const line of lines) {
    const { block, content, lead } = line
    if (!block || isBlank(block)) continue
    const seam = seams?.get(line)
    const joint = lead ?? (seam === '\n' ? { type: 'hardBreak' } : { type: 'text', text: seam })
    const open = lead || seam !== undefined ? blocks.at(-1)?.content : undefined
    if (open) for (const inline of [joint, ...content]) open.push(inline)
    else blocks.push(block.content ? { ...block, content: [...content] } : block)
  }
  return blocks
}
