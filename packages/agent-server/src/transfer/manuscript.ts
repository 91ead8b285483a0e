import type { Note, Story } from '@inkwarden/protocol'
import type { InlineJson } from '@inkwarden/protocol/document'
import type * as Y from 'yjs'
import { seedFrom, storyOf } from '../authority/seeding.js'
import type { ProjectSeed, WholeProject } from '../story/seed.js'
import { emptyDoc, readFlow } from '../text/document.js'
import { readBlocks } from '../text/index.js'
import { applyUpdates } from '../text/log.js'
import { readInline } from '../text/markdown-read-inline.js'
import { syntax, type Environment } from '../text/markdown-syntax.js'
import { readLabel } from './heading-label.js'
import { frontMatterTitle } from './sections.js'
import { isMatter } from './text-headings.js'

/** Each note's text, built when it is first asked for. */
export function documentsOf({ texts }: WholeProject): (noteId: string) => Y.Doc {
  const updates = new Map<string, WholeProject['texts']>()
  for (const text of texts) if (!updates.get(text.noteId)?.push(text)) updates.set(text.noteId, [text])
  const documents = new Map<string, Y.Doc>()
  return (id) =>
    documents.get(id) ?? documents.set(id, applyUpdates(emptyDoc(), updates.get(id) ?? [])).get(id)!
}

/** Without the trash and without pending suggestions. */
export function settledSeed(project: WholeProject): ProjectSeed {
  const documentOf = documentsOf(project)
  return seedFrom(project.title, storyOf(project.records), (id) => readBlocks(documentOf(id), 'settled'))
}

/** Whether a note is part of the book in itself: a chapter, a scene, a part, or front or back matter. */
export function isOfBook({ kind, title }: Pick<Note, 'kind' | 'title'>): boolean {
  if (kind === 'chapter' || kind === 'scene') return true
  const label = kind === 'note' || kind === 'folder' ? readLabel(title) : undefined
  return label !== undefined && (kind === 'note' ? isMatter(label) : label.type === 'part')
}

/** A note as a reader meets it. */
export interface Division {
  note: Note
  /** Of its heading, from 1; or else of the heading that it is under. */
  level: number
  /** A scene within a chapter has no heading, and neither has the text that opens the book. */
  headed: boolean
  /** It is a scene that follows other text of its chapter. */
  afterBreak: boolean
}

/** The notes of the book, with the folders that they are in. A project with no chapters or scenes is all book. */
export function bookOf(story: Story): Set<Note> {
  const all = story.scenes.length === 0
  return new Set(
    story
      .all('note')
      .filter((note) => all || isOfBook(note))
      .flatMap((note) => [note, ...story.ancestors(note)]),
  )
}

/** The titles of the notes that a manuscript leaves out. */
export function outsideBook(story: Story): string[] {
  const book = bookOf(story)
  return story.binder
    .filter(({ note }) => !book.has(note) && note.kind !== 'folder')
    .map(({ note }) => note.title)
}

/** The book in reading order. */
export function manuscriptOf(story: Story, documentOf: (noteId: string) => Y.Doc): Division[] {
  const hasText = (id: string): boolean => /\S/.test(readFlow(documentOf(id)).text)
  const included = bookOf(story)
  const divisions: Division[] = []
  let written = false
  const visit = (parent: Note | undefined, above: number): void => {
    for (const note of story.children(parent?.id ?? null).filter((child) => included.has(child))) {
      const isScene = note.kind === 'scene' && (parent?.kind === 'chapter' || parent?.kind === 'scene')
      const isWrapper = note.kind === 'folder' && /^(?:manuscript|draft)$/i.test(note.title)
      const opensBook = divisions.length === 0 && note.title === frontMatterTitle
      const headed = !isScene && !isWrapper && !opensBook
      const level = above + Number(headed)
      divisions.push({ note, level, headed, afterBreak: isScene && written && hasText(note.id) })
      written = (written && isScene) || hasText(note.id)
      visit(note, level)
    }
  }
  visit(undefined, 0)
  return divisions
}

/** A footnote's Markdown as text with marks. A footnote inside it comes in brackets. */
export function footnoteContent(markdown: unknown): InlineJson[] {
  const environment: Environment = {}
  const [line] = syntax.parseInline(String(markdown ?? '').replace(/\s+/g, ' '), environment)
  const inner = ({ meta }: { meta: unknown }): string =>
    environment.footnotes?.list?.[(meta as { id: number }).id]?.content ?? ''
  return readInline(line?.children ?? [], inner)
    .flat()
    .map((inline) =>
      inline.type === 'footnote' ? { type: 'text', text: ` (${inline.attrs?.text})` } : inline,
    )
}
