import { estimateTokens } from '@inkwarden/agent-client'
import {
  continuityRules,
  describeCoverage,
  findingLevels,
  references,
  targetsOf,
  type Finding,
  type Story,
} from '@inkwarden/protocol'
import { z } from 'zod'
import { linksOf } from '../authority/links.js'
import { checkStory } from '../story/continuity.js'
import { counted } from '../story/counted.js'
import { noteNamed } from '../story/naming.js'
import { pageFooter, pageOf } from './pages.js'
import { defineTool, NoteName, PageNumber, type Tool } from './tool.js'

const findingsInPage = 30

const lineOf = ({ level, rule, message }: Finding): string => `- ${level} (${rule}): ${message}`

function inPages(findings: readonly Finding[], pageTokens: number): Finding[][] {
  const pages: Finding[][] = [[]]
  let tokens = 0
  for (const finding of findings) {
    if (pages.at(-1)?.length === findingsInPage || tokens > pageTokens) {
      pages.push([])
      tokens = 0
    }
    pages.at(-1)?.push(finding)
    tokens += estimateTokens(lineOf(finding))
  }
  return pages
}

function tally(findings: readonly Finding[]): string {
  const counts = findingLevels.flatMap((level) => {
    const { length } = findings.filter((finding) => finding.level === level)
    return length > 0 ? counted(length, level) : []
  })
  return counts.join(', ') || 'no findings'
}

/** A note with the notes inside it, or a record with what it refers to, since a finding names those. */
function touchedBy(story: Story, id: string): string[] {
  const record = story.records.get(id)
  if (!record || !story.has(id)) return []
  if (record.type === 'note') return [id, ...story.below(id).map(({ note }) => note.id)]
  return [id, ...references[record.type].flatMap((reference) => targetsOf(record, reference))]
}

const check = defineTool({
  name: 'check',
  description: 'Find continuity errors.',
  input: z.object({
    note: NoteName.optional(),
    my_changes: z.boolean().optional(),
    page: PageNumber,
  }),
  async read({ note, my_changes: onlyChanges, page = 1 }, { reading, pageTokens, changed }) {
    const { story } = reading
    const root = note === undefined ? undefined : noteNamed(story, note)
    let about = root && touchedBy(story, root.id)
    if (onlyChanges) {
      const within = about && new Set(about)
      const ids = ((await changed?.()) ?? []).flatMap((id) => touchedBy(story, id))
      about = ids.filter((id) => within?.has(id) ?? true)
    }
    const subject = [onlyChanges && 'the changes', root && `“${root.title}”`].filter(Boolean).join(' in ')
    const summary = `Checked ${subject || 'the project'}`
    if (about?.length === 0)
      return { text: 'You have made no changes there. Leave out my_changes.', summary, sources: [] }

    const { findings, cutShort, coverage } = checkStory(await linksOf(reading), about && new Set(about))
    const pages = inPages(findings, pageTokens)
    const shown = pageOf(pages, page, 'The check')
    const covered = coverage.filter(({ total, measure }) => total > 0 || measure === 'date')
    const lines = [
      `${summary}: ${tally(findings)}.`,
      ...cutShort.map((rule) => `“${continuityRules[rule].title}” found more than can be listed.`),
      ...shown.map(lineOf),
      reading.horizon?.textOnly
        ? 'This chat is given no dates or other fields, so only links were checked.'
        : `Only fields and links are checked, not the prose: ${covered.map(describeCoverage).join('; ')}.`,
    ]
    return {
      text: lines.join('\n') + pageFooter(page, pages.length),
      summary: `${summary}: ${tally(findings)}`,
      sources: shown.flatMap(({ records }) => records),
      named: [...(root ? [root.id] : []), ...shown.flatMap(({ notes }) => notes)],
    }
  },
})

export const continuityTools: Tool[] = [check]
