import type { Corrections, Imported, ImportPreview, PreviewNote } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import { grow, storyOf } from '../authority/seeding.js'
import type { NoteSeed, ProjectSeed, WholeProject } from '../story/seed.js'
import { readFlow } from '../text/document.js'
import { suggestionIds, trackedFlow } from '../text/flow.js'
import { countWords, plainText } from '../text/index.js'
import { wholeCharacter } from '../text/words.js'
import { placeComments } from './comment-edges.js'
import { corrected, mergeable } from './corrections.js'
import { filesAt } from './disk.js'
import { documentsOf, settledSeed } from './manuscript.js'
import { recognise, type Manuscript, type Recognised } from './recognise.js'
import { nest, oneLine, titleFrom, wordsOf } from './sections.js'

/** An import that only needs storing. `words` is in the text of every note; titles are not counted. */
export interface ReadyImport extends Omit<Imported, 'projectId'> {
  project: WholeProject
}

const openingLength = 120
const total = (numbers: readonly number[]): number => numbers.reduce((sum, number) => sum + number, 0)

function sized(project: WholeProject): ReadyImport {
  const story = storyOf(project.records)
  return {
    project,
    chapters: story.all('note').filter(({ kind }) => kind === 'chapter').length,
    words: total(project.texts.map(({ noteId, words }) => (story.has(noteId) ? words : 0))),
  }
}

export function finish(found: Recognised, { title, outline }: Corrections = {}): ReadyImport {
  if ('archive' in found) return sized({ ...found.archive, title: title ?? found.archive.title })
  const sections = outline ? corrected(found.sections, outline) : found.sections
  const { records, passages } = placeComments(found.comments, sections)
  return sized(
    grow({ title: title ?? titleFrom(found.title), notes: nest(sections), records }, 'import', passages),
  )
}

/** A file or a folder as a seed for `projects.create`. Unlike an import, it anchors no comments. */
export async function readManuscript(
  path: string,
): Promise<Omit<ReadyImport, 'project'> & { seed: ProjectSeed; notices: string[] }> {
  const found = await recognise(filesAt(path))
  if ('archive' in found) {
    const { project, ...size } = sized(found.archive)
    return { ...size, seed: settledSeed(project), notices: [] }
  }
  const { title, sections, comments, notices } = found
  const { records } = placeComments(comments, sections)
  return {
    seed: { title: titleFrom(title), notes: nest(sections), records },
    chapters: sections.filter(({ fields }) => fields.kind === 'chapter').length,
    words: total(sections.map(({ blocks }) => countWords(plainText(blocks)))),
    notices,
  }
}

function paragraphOf(block: BlockJson): PreviewNote['paragraphs'][number] {
  const line = block.type === 'sceneBreak' ? '* * *' : oneLine(wordsOf(block))
  const whole = line.length <= openingLength
  const content = block.content?.filter(({ marks }) => !marks?.some(({ type }) => type === 'insertion'))
  const words = countWords(plainText([{ ...block, content }]))
  return { text: whole ? line : `${line.slice(0, wholeCharacter(line, openingLength))}…`, whole, words }
}

function previewOfBook({ title, sections, comments, notices }: Manuscript): ImportPreview {
  const free = new Set([...mergeable(sections)].map(({ id }) => id))
  const rowsOf = (notes: readonly NoteSeed[], depth: number): PreviewNote[] =>
    notes.flatMap(({ id, fields: { title, kind }, blocks, children }) => [
      { title, kind, depth, mergeable: free.has(id), paragraphs: blocks.map(paragraphOf) },
      ...rowsOf(children, depth + 1),
    ])
  const notes = rowsOf(nest(sections), 0)
  return {
    title: titleFrom(title),
    isArchive: false,
    notes,
    words: total(notes.flatMap(({ paragraphs }) => paragraphs.map(({ words }) => words))),
    comments: comments.filter(({ text }) => text).length,
    suggestions: total(sections.map(({ blocks }) => suggestionIds(trackedFlow(blocks)).size)),
    notices,
  }
}

function previewOfArchive(archive: WholeProject): ImportPreview {
  const story = storyOf(archive.records)
  const documentOf = documentsOf(archive)
  const words = new Map(archive.texts.map((text) => [text.noteId, text.words]))
  return {
    title: archive.title,
    isArchive: true,
    notes: story.binder.map(({ note: { id, title, kind }, depth }) => {
      const paragraphs = [{ text: '', whole: false, words: words.get(id) ?? 0 }]
      return { title, kind, depth, mergeable: false, paragraphs }
    }),
    words: sized(archive).words,
    comments: story.all('comment').length,
    suggestions: total(story.binder.map(({ note }) => suggestionIds(readFlow(documentOf(note.id))).size)),
    notices: [],
  }
}

export const preview = (found: Recognised): ImportPreview =>
  'archive' in found ? previewOfArchive(found.archive) : previewOfBook(found)
