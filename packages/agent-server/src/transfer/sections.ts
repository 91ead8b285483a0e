import { limits, newId } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import type { NoteSeed } from '../story/seed.js'
import { paragraphOf } from '../text/markdown-read.js'

/** A note in a flat run of them. It goes inside the nearest one before it that has a lower `level`. */
export interface Section extends NoteSeed {
  level: number
  /** The blocks that its title was taken from, unless its text still holds them. */
  heading?: BlockJson[]
}

export interface Book {
  title: string
  sections: Section[]
}

/** A block's words on one line: without suggested ones, if it has others. */
export function wordsOf({ content = [] }: BlockJson): string {
  const settled = content.filter(({ marks }) => !marks?.some(({ type }) => type === 'insertion'))
  return (settled.some(({ text }) => text?.trim()) ? settled : content)
    .map((inline) => (inline.type === 'hardBreak' ? ' ' : (inline.text ?? '')))
    .join('')
}

/** Whether a title can say all that this heading does. */
export const isPlain = ({ content = [] }: BlockJson): boolean =>
  content.every(
    ({ type, marks = [] }) =>
      type !== 'footnote' && !marks.some((mark) => ['link', 'insertion', 'deletion'].includes(mark.type)),
  )

export const frontMatterTitle = 'Front matter'

export const oneLine = (text: string): string =>
  text
    .replace(/\p{Cs}/gu, '\ufffd')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()

/** A valid title: `text`, or as many of its words as make one that is easy to say. */
export function titleFrom(text: string): string {
  const line = oneLine(text)
  if (line.length <= limits.title) return line || 'Untitled'
  const start = line.slice(0, 80).replace(/ \S*$|[\ud800-\udbff]$/, '')
  return `${start}…`
}

export const titleBlock = (text: string): BlockJson => paragraphOf([{ type: 'text', text }], 'heading1')

/** A heading too long for a title also opens the text, in full. */
export function section(level: number, fields: NoteSeed['fields'], blocks: BlockJson[] = []): Section {
  const heading = oneLine(fields.title)
  const whole = heading.length > limits.title ? [paragraphOf([{ type: 'text', text: heading }])] : []
  const title = titleFrom(heading)
  return { level, id: newId(), fields: { ...fields, title }, blocks: [...whole, ...blocks], children: [] }
}

/** A section under a heading. A heading that says more than a title can also opens the text. */
export function headed(
  level: number,
  fields: NoteSeed['fields'],
  heading: BlockJson[],
  blocks: BlockJson[] = [],
): Section {
  const fits = oneLine(fields.title).length <= limits.title
  if (fits && heading.every(isPlain)) return { ...section(level, fields, blocks), heading }
  const style = fits ? 'heading1' : 'body'
  const kept = heading.map((block): BlockJson =>
    block.content ? { ...block, attrs: { ...block.attrs, style } } : block,
  )
  return section(level, { ...fields, title: titleFrom(fields.title) }, [...kept, ...blocks])
}

/** Holds what comes before the first heading. Nothing goes inside it. */
export function frontMatter(blocks: BlockJson[] = []): Section {
  return section(Infinity, { kind: 'note', title: frontMatterTitle }, blocks)
}

export function nest(sections: readonly Section[]): NoteSeed[] {
  const top: NoteSeed[] = []
  const open: { level: number; note: NoteSeed }[] = []
  for (const { level, heading: _, ...note } of sections) {
    while (open.length >= limits.binderDepth || (open.at(-1)?.level ?? -Infinity) >= level) open.pop()
    ;(open.at(-1)?.note.children ?? top).push(note)
    open.push({ level, note })
  }
  for (const [note, alias] of placeNames(top)) {
    const { aliases = [] } = note.fields
    if (!aliases.includes(alias) && aliases.length < limits.labels) note.fields.aliases = [...aliases, alias]
  }
  return top
}

/** Every note, in reading order. */
export function allNotes(notes: readonly NoteSeed[]): NoteSeed[] {
  return notes.flatMap((note) => [note, ...allNotes(note.children)])
}

/** Where numbering restarts, "Chapter I" names nothing. Each such chapter can be called "Book Two, Chapter I". */
export function placeNames(notes: readonly NoteSeed[]): Map<NoteSeed, string> {
  const uses = new Map<string, number>()
  for (const { fields } of allNotes(notes)) uses.set(fields.title, (uses.get(fields.title) ?? 0) + 1)
  const names = new Map<NoteSeed, string>()
  const visit = (note: NoteSeed, place: string[]): void => {
    const { kind, title } = note.fields
    if (kind === 'chapter' && place.length > 0 && uses.get(title)! > 1) {
      names.set(note, titleFrom([...place, title].join(', ')))
    }
    for (const child of note.children)
      visit(child, [...place, title.split(/(?<=\p{L}{4}.*)[:.](?: |$)| [–—-] /u)[0]!])
  }
  for (const note of notes) visit(note, [])
  return names
}
