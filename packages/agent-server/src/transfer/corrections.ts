import type { OutlineRow } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { headed, oneLine, section, wordsOf, type Section } from './sections.js'

/** The sections that can be merged into another with nothing lost: they have only a title, and nothing names them. */
export function mergeable(sections: readonly Section[]): Set<Section> {
  const named = new Set<unknown>()
  for (const { fields, blocks } of sections) {
    for (const value of Object.values(fields).flat()) named.add(value)
    for (const { content = [] } of blocks)
      for (const { marks = [] } of content) for (const { attrs } of marks) named.add(attrs?.note)
  }
  return new Set(
    sections.filter(({ id, fields, canon }) => Object.keys(fields).length === 2 && !canon && !named.has(id)),
  )
}

function misfit(why: string): InkwardenError {
  return new InkwardenError('bad_request', `The corrected outline does not fit the file: ${why}.`, {
    remedy: 'Choose the file again.',
  })
}

/** The same text, divided as `outline` says. Each block ends up in exactly one section, or in one title. */
export function corrected(sections: readonly Section[], outline: readonly OutlineRow[]): Section[] {
  const free = mergeable(sections)
  const result: Section[] = []
  const rowAt = (note: number, paragraph?: number): OutlineRow | undefined => {
    const row = outline[result.length]
    return row?.note === note && row.paragraph === paragraph ? row : undefined
  }
  sections.forEach((each, note) => {
    const own = rowAt(note)
    if (own) {
      const fields = { ...each.fields, title: own.title, kind: own.kind }
      result.push({ ...each, fields, level: own.depth, blocks: [] })
    } else if (note === 0) throw misfit('it must start with the first note')
    else if (!free.has(each))
      throw misfit(`“${each.fields.title}” has fields or links, so it cannot be merged`)
    else result.at(-1)!.blocks.push(...(each.heading ?? []))

    each.blocks.forEach((block, paragraph) => {
      const row = rowAt(note, paragraph)
      if (!row) return void result.at(-1)!.blocks.push(block)
      const fields = { title: row.title, kind: row.kind }
      const isTitle = oneLine(wordsOf(block)) === row.title
      result.push(isTitle ? headed(row.depth, fields, [block]) : section(row.depth, fields, [block]))
    })
  })
  if (result.length < outline.length)
    throw misfit(`“${outline[result.length]!.title}” starts at no paragraph, or out of order`)
  return result
}
