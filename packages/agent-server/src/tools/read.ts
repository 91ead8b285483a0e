import {
  fieldsOf,
  isOutsideStory,
  references,
  targetsOf,
  type Comment,
  type Note,
  type Story,
} from '@inkwarden/protocol'
import { z } from 'zod'
import { counted } from '../story/counted.js'
import { showValue, spoken } from '../story/describe.js'
import { nameOf, noteNamed } from '../story/naming.js'
import { quote } from '../text/words.js'
import { pageFooter, pageOf, paginate } from './pages.js'
import { defineTool, NoteName, PageNumber, type ReadContext, type ReadResult } from './tool.js'

const mostChildren = 40

/** Such as `scene, 1,200 words, retconned, locked`. */
export function factsOf(note: Note, words?: number): string {
  const canon = isOutsideStory(note) && note.canon
  return [note.kind, words !== undefined && counted(words, 'word'), canon, note.locked && 'locked']
    .filter(Boolean)
    .join(', ')
}

/** Such as `graph of 6 scenes`, for a chapter of a branching story. */
export function graphFact({ access, story }: ReadContext['reading'], note: Note): string {
  const scenes = access.switches.branching ? story.referringTo(note.id, 'graphScene', 'chapter').length : 0
  return scenes > 0 ? `graph of ${counted(scenes, 'scene')}` : ''
}

/** The fields of its kind that are set, with names in place of ids, and the records so named. */
export function typedFieldsOf(story: Story, note: Note): { fields: [string, string][]; named: string[] } {
  const set = fieldsOf(note.kind).filter((field) => field !== 'release' && note[field] !== undefined)
  return {
    fields: set.map((field) => [
      spoken(field).replace(/^./, (letter) => letter.toUpperCase()),
      showValue(story, 'note', field, note[field]),
    ]),
    named: references.note
      .filter(({ field }) => set.some((each) => each === field))
      .flatMap((reference) => targetsOf(note, reference)),
  }
}

/** A note's record as lines, and the other records that those name. */
function detailsOf(story: Story, note: Note): { lines: string[]; named: string[] } {
  const children = story.children(note.id)
  const listed = children.slice(0, mostChildren)
  const more = children.length > mostChildren ? `, and ${children.length - mostChildren} more` : ''
  const release = story.releaseOf(note)
  const typed = typedFieldsOf(story, note)
  const fields = [
    ['Synopsis', note.synopsis],
    ['Status', note.status === 'draft' ? '' : note.status],
    ['Canon', note.canon === 'draft' ? '' : note.canon],
    ['Retconned because', note.retconReason],
    ['Aliases', note.aliases.join(', ')],
    ['Tags', note.tags.join(', ')],
    ...typed.fields,
    ['Release', release?.title],
    ['Contains', listed.map((child) => nameOf(story, child)).join('; ') + more],
    ...Object.entries(note.properties),
  ]
  return {
    lines: fields.filter(([, value]) => value).map(([name, value]) => `${name}: ${value}`),
    named: [...typed.named, ...[release ?? [], listed].flat().map(({ id }) => id)],
  }
}

/** Oldest thread first, each followed by its replies. */
function openComments(story: Story, note: Note): Comment[] {
  const all = story.referringTo(note.id, 'comment').sort((a, b) => a.createdAt.localeCompare(b.createdAt))
  return all
    .filter(({ replyTo, resolved }) => !replyTo && !resolved)
    .flatMap((first) => [first, ...all.filter(({ replyTo }) => replyTo === first.id)])
}

function commentLine({ replyTo, author, anchor, text }: Comment): string {
  return `${replyTo ? '  ' : ''}- ${author}${anchor ? `, on ${quote(anchor.quote)}` : ''}: ${text}`
}

/** One page of a note's details, text and open comments, as `read` gives it and as a mentioned note arrives. */
export async function readPage(context: ReadContext, note: Note, page: number | 'all'): Promise<ReadResult> {
  const { reading, pageTokens } = context
  const { story } = reading
  const markdown = await reading.markdown(note.id)
  const { lines, named } = detailsOf(story, note)
  const details = [...lines, '', ''].join('\n')
  const graph = graphFact(reading, note)
  const pointer = graph && `[It is a ${graph}: use read_graph.]`
  const body = details + ([markdown, pointer].filter(Boolean).join('\n\n') || '[No text yet.]')
  const comments = openComments(story, note)
  const whole =
    comments.length > 0 ? `${body}\n\n[Open comments]\n${comments.map(commentLine).join('\n')}` : body
  const pages = page === 'all' ? [{ start: 0, end: whole.length }] : paginate(whole, pageTokens)
  const number = page === 'all' ? 1 : page
  const { start, end } = pageOf(pages, number, `“${note.title}”`)
  const inText = (at: number): number => Math.min(Math.max(0, at - details.length), markdown.length)
  const heading = `[[${nameOf(story, note)}]] (${factsOf(note, await reading.proposedWords(note.id))})`
  return {
    text: `${heading}\n${number > 1 ? '\n' : ''}${whole.slice(start, end).trimEnd()}${pageFooter(number, pages.length)}`,
    summary: `Read “${note.title}”${pages.length > 1 ? `, page ${number} of ${pages.length}` : ''}`,
    given: [{ noteId: note.id, start: inText(start), end: inText(end), length: markdown.length }],
    sources: [note.id, ...(end > body.length ? comments.map(({ id }) => id) : [])],
    named: start < details.length ? named : [],
  }
}

export const read = defineTool({
  name: 'read',
  description: 'Read a note.',
  input: z.object({ note: NoteName, page: PageNumber }),
  read: ({ note, page = 1 }, context) => readPage(context, noteNamed(context.reading.story, note), page),
})
