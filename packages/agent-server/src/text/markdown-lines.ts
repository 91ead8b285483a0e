/*
 * A single newline means three things in the files that writers bring and in what models write: the place
 * where an editor wrapped a line, the end of a line of verse, or the end of a paragraph. One line cannot
 * tell which, so the habit of the whole text is measured first.
 */

const wide = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303f\u30fc\uff00-\uff60]/u
const allWide = new RegExp(`${wide.source}|\\p{sc=Hangul}`, 'gu')

/** Editors wrap between these widths. */
const narrowest = 36
const widest = 160

const columns = (line: string): number => line.trimEnd().replace(allWide, '..').length

/** One stray space is not an indent. */
function indentOf(line: string): number {
  return /^ \S/.test(line) ? 0 : line.length - line.trimStart().length
}

export function endsSentence(line: string): boolean {
  return /(?:[.!?…。！？؟।][\s"'”’»«“」』）)\]*_]*|(?<![,;])["”»」』][*_]*)$/u.test(line.trimEnd().slice(-8))
}

/** The width that a text was wrapped to, if it was. `runs` are its stretches of lines with no blank between. */
export function wrapWidth(runs: readonly string[][]): number | undefined {
  const inner = runs.flatMap((lines) => lines.slice(0, -1)).filter((line) => columns(line) >= narrowest)
  const cut = inner
    .filter((line) => !endsSentence(line))
    .map(columns)
    .filter((width) => width <= widest)
  if (cut.length === 0 || cut.length * 2 < inner.length) return undefined
  return cut.sort((a, b) => a - b)[Math.floor(cut.length * 0.9)]
}

/** Whether `line` ends only because the first word of `next` would not have fitted. */
export function isFull(line: string, next: string, width: number): boolean {
  const word = /^\S{0,20}/.exec(next.trimStart())?.[0] ?? ''
  return columns(line) + (wide.test(word) ? 2 : word.length + 1) >= width * 0.8
}

/** `inset`: the whole run is indented, as verse and quoted letters are, so an indent opens no paragraph. */
function separator(line: string, next: string, width: number | undefined, inset: boolean): string {
  if (line.trimStart().startsWith('|') || next.trimStart().startsWith('|')) return '\n'
  const closed = endsSentence(line)
  if (closed && indentOf(next) > (inset ? indentOf(line) : 0)) return '\n\n'
  const runsOn = !closed && /^\p{Ll}/u.test(next)
  if (runsOn || (width !== undefined && isFull(line, next, width))) {
    if (closed && /^[-–—]\s/.test(next)) return '\n\n'
    const seam = line.trimEnd().slice(-2)
    const unspaced = (wide.test(seam) && wide.test(next.trimStart().slice(0, 2))) || /\S[-—]$/.test(seam)
    return unspaced ? '' : ' '
  }
  if (inset) return '\n'
  return closed || columns(line) > widest ? '\n\n' : '\n'
}

/**
 * Joins wrapped lines. In the result, one newline is a line break and two end a paragraph.
 * `keepsBreak` names lines whose break is explicit.
 */
export function unwrap(
  lines: readonly string[],
  width: number | undefined,
  keepsBreak?: (line: string) => boolean,
): string {
  const inset = width !== undefined && lines.slice(1).every((line) => indentOf(line) > 0)
  return lines
    .map((line, index) => {
      const next = lines[index + 1]
      if (next === undefined) return line.trim()
      return keepsBreak?.(line) ? `${line.trimStart()}\n` : line.trim() + separator(line, next, width, inset)
    })
    .join('')
}
