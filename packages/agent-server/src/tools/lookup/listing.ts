import { references, targetsOf, type Note, type Story, type StoryRecord } from '@inkwarden/protocol'
import type { Reading } from '../../authority/reading.js'
import { nameOf } from '../../story/naming.js'
import { pageFooter, pageOf, paginate } from '../pages.js'
import type { Provenance, ReadResult } from '../tool.js'

/** One line of a listing, and the records whose words it shows. */
export interface Line {
  text: string
  about: readonly StoryRecord[]
  /** The note whose text it quotes. */
  quotes?: string
}

export interface Asked {
  reading: Reading
  story: Story
  /** Only what concerns this note. */
  note?: Note
  /** Only up to and including this scene. */
  scene?: Note
}

export type Listing = (asked: Asked) => Line[] | Promise<Line[]>

/** A note as the model should write it. */
export function link(story: Story, id: string): string {
  return `[[${nameOf(story, story.note(id))}]]`
}

/** The parts that are there, joined. */
export function joined(separator: string, ...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(separator)
}

export function concerns({ note }: Asked, record: StoryRecord): boolean {
  return !note || references[record.type].some((reference) => targetsOf(record, reference).includes(note.id))
}

/** A line shows its records, without any note's text, and the names of what they refer to. */
export function provenanceOf(story: Story, lines: readonly Line[]): Required<Provenance> {
  const referred = (record: StoryRecord): string[] =>
    references[record.type]
      .filter(({ field }) => field !== 'parent')
      .flatMap((reference) => targetsOf(record, reference))
  const shown = [
    ...new Set(lines.flatMap(({ about }) => about.flatMap((record) => [record.id, ...referred(record)]))),
  ]
  return {
    sources: [...shown.filter((id) => !story.findNote(id)), ...lines.flatMap(({ quotes }) => quotes ?? [])],
    named: shown.filter((id) => story.findNote(id)),
  }
}

/** One page of a listing, with the provenance of the lines that are on it. */
export function pageOfLines(
  story: Story,
  lines: readonly Line[],
  page: number,
  pageTokens: number,
): ReadResult {
  const whole = lines.map(({ text }) => text).join('\n')
  const pages = paginate(whole, pageTokens)
  const { start, end } = pageOf(pages, page, 'The list')
  let next = 0
  const shown = lines.filter(({ text }) => {
    const from = next
    next += text.length + 1
    return from < end && next > start
  })
  return {
    text: whole.slice(start, end).trimEnd() + pageFooter(page, pages.length),
    ...provenanceOf(story, shown),
  }
}
