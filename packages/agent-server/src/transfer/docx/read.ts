import { limits, newId } from '@inkwarden/protocol'
import type { InlineJson } from '@inkwarden/protocol/document'
import { counted } from '../../story/counted.js'
import { writeLine } from '../../text/markdown-write-inline.js'
import { hasWord } from '../../text/words.js'
import { isEdge, type ImportedComment } from '../comment-edges.js'
import { damaged, unsupported } from '../refusals.js'
import { oneLine } from '../sections.js'
import type { Zip } from '../zip.js'
import { childOf, childrenOf, isOn, Part, within } from './parts.js'
import { blocksOf, joined, type WordBlock } from './read-blocks.js'
import {
  authorOf,
  readBody,
  type Feature,
  type Paragraph,
  type Piece,
  type Surroundings,
} from './read-body.js'
import { Numbering } from './read-numbering.js'
import { Styles } from './read-styles.js'

export interface WordDocument {
  blocks: WordBlock[]
  comments: ImportedComment[]
  notices: string[]
}

export const isOfficeFile = (zip: Zip): boolean => zip.has('[Content_Types].xml')

const notices: Record<Feature, (count: number) => string> = {
  table: (count) => `Flattened: ${counted(count, 'table')}. Each cell becomes a paragraph.`,
  textBox: (count) =>
    `Flattened: ${count === 1 ? '1 text box' : `${count} text boxes`}. The words follow the paragraph that each was beside.`,
  equation: (count) => `Flattened: ${counted(count, 'equation')}, to plain characters.`,
  formatChange: (count) => `Taken as accepted: ${counted(count, 'tracked change')} of formatting.`,
  trackedNote: (count) =>
    `Flattened: the tracked changes in ${counted(count, 'footnote')}. Deleted words are struck through.`,
  picture: (count) => `Left out: ${counted(count, 'picture')}.`,
}

const textOf = (paragraphs: readonly Paragraph[]): string =>
  paragraphs
    .map(({ pieces }) => pieces.map(({ inline }) => inline.text ?? '\n').join(''))
    .join('\n')
    .trim()

/** A footnote holds one line of Markdown, which cannot be tracked. */
function footnoteOf(paragraphs: readonly Paragraph[], document: Surroundings): InlineJson[] {
  const space: Piece = { inline: { type: 'text', text: ' ' } }
  const pieces = paragraphs.flatMap((paragraph) => [...paragraph.pieces, space])
  if (pieces.some(({ insertion, deletion }) => insertion ?? deletion)) document.count('trackedNote')
  const line = pieces.flatMap(({ inline, deletion }): Piece | [] => {
    if (!inline.text) return isEdge(inline) ? [] : space
    const marks = (inline.marks ?? []).filter(({ type }) => !deletion || type !== 'strike')
    return { inline: { ...inline, marks: deletion ? [...marks, { type: 'strike' }] : marks } }
  })
  const text = oneLine(
    writeLine(
      joined(line).map(({ inline }) => inline),
      {},
      String,
    ),
  )
  const edges = pieces.map(({ inline }) => inline).filter(isEdge)
  return [...edges, { type: 'footnote', attrs: { text } }, ...edges]
}

/** Replies and resolved threads are in a part of their own, which names a comment by its last paragraph. */
async function readComments(main: Part, document: Surroundings): Promise<ImportedComment[]> {
  const [[part], [extended]] = [await main.related('comments'), await main.related('commentsExtended')]
  if (!part) return []
  const states = new Map(
    childrenOf(extended?.root, 'commentEx').map(({ attributes }) => [attributes.paraId, attributes]),
  )
  const keys = new Map<string | undefined, string>()
  const read = childrenOf(part.root, 'comment').map((comment) => {
    const { id, date = '' } = comment.attributes
    const paragraphIds = within(comment, 'p').flatMap(({ attributes }) => attributes.paraId ?? [])
    const key = document.commentKey(id)
    for (const each of paragraphIds) keys.set(each, key)
    const state = paragraphIds.map((each) => states.get(each)).findLast(Boolean)
    const time = /^\d{4}-/.test(date) ? Date.parse(date.replace(/(?<=T[\d:.]+)$/, 'Z')) : NaN
    return {
      key,
      parent: state?.paraIdParent,
      text: textOf(readBody(comment, part, document)),
      author: authorOf(comment),
      createdAt: new Date(Number.isNaN(time) ? Date.now() : time).toISOString(),
      resolved: isOn(state?.done ?? '0'),
    }
  })
  const comments = read.map(({ parent, ...comment }) => ({ ...comment, replyTo: keys.get(parent) }))
  return [...comments.filter(({ replyTo }) => !replyTo), ...comments.filter(({ replyTo }) => replyTo)]
}

/** Reads a .docx as it stands, with its tracked changes undecided. Throws `bad_file` or `too_large`. */
export async function readDocx(zip: Zip): Promise<WordDocument> {
  const [main] = await (await Part.open(zip)).related('officeDocument')
  if (!main) throw damaged(zip.name, 'the document is missing from it')
  const body = childOf(main.root, 'body')
  if (!body) throw unsupported(zip.name, 'a spreadsheet or a presentation', 'Choose a Word document.')

  const counts = new Map<Feature, number>()
  const unused = new Map<string, Paragraph[]>()
  const prefix = newId()
  const document: Surroundings = {
    name: zip.name,
    styles: new Styles((await main.related('styles'))[0]?.root),
    numbering: new Numbering((await main.related('numbering'))[0]?.root),
    // Each note is written once, however often it is referred to.
    note(type, id) {
      const paragraphs = unused.get(`${type} ${id}`)
      return unused.delete(`${type} ${id}`) ? footnoteOf(paragraphs!, document) : []
    },
    commentKey: (id) => `${prefix} ${id}`,
    count: (feature) => void counts.set(feature, (counts.get(feature) ?? 0) + 1),
  }
  const aside = { ...document, note: () => [] }
  for (const type of ['footnote', 'endnote']) {
    for (const part of await main.related(`${type}s`)) {
      for (const note of childrenOf(part.root, type).filter(
        ({ attributes }) => (attributes.type ?? 'normal') === 'normal',
      ))
        unused.set(`${type} ${note.attributes.id}`, readBody(note, part, aside))
    }
  }

  const paragraphs = readBody(body, main, document)
  const unreferenced = [...unused.values()].filter((note) => hasWord(textOf(note))).flat()
  const comments = await readComments(main, aside)
  const said = [...counts].map(([feature, count]) => notices[feature](count))
  const margins = [...(await main.related('header')), ...(await main.related('footer'))]
  const running = margins
    .map((part) => oneLine(textOf(readBody(part.root, part, aside))))
    .filter((text) => /\p{L}/u.test(text))
  for (const text of new Set(running))
    said.push(`Left out: the page header or footer “${text.slice(0, limits.title)}”.`)
  return { blocks: blocksOf(paragraphs.concat(unreferenced)), comments, notices: said }
}
