import type { Comment, Story } from '@inkwarden/protocol'
import { xml, type Content, type Markup } from '../markup.js'
import { wordNamespaces } from './write-layout.js'
import { words } from './write-runs.js'

/** A first comment and its replies, each with its number in the document. */
export type Thread = { comment: Comment; id: number }[]

const byTime = (a: Comment, b: Comment): number => Date.parse(a.createdAt) - Date.parse(b.createdAt)

/** The threads on each of some notes. */
export function threadsOn(story: Story, noteIds: readonly string[]): Thread[][] {
  let count = 0
  return noteIds.map((noteId) =>
    story
      .referringTo(noteId, 'comment')
      .filter(({ replyTo }) => !replyTo)
      .sort(byTime)
      .map((first) =>
        [first, ...story.referringTo(first.id, 'comment').sort(byTime)].map((comment) => ({
          comment,
          id: count++,
        })),
      ),
  )
}

export const threadStart = (thread: Thread): Content =>
  thread.map(({ id }) => xml`<w:commentRangeStart w:id="${id}"/>`)

export const threadEnd = (thread: Thread): Content =>
  thread.map(({ id }) => xml`<w:commentRangeEnd w:id="${id}"/><w:r><w:commentReference w:id="${id}"/></w:r>`)

/** Word ties a reply to its thread by the ids of their last paragraphs. */
const paragraphId = (id: number): string => (id + 1).toString(16).toUpperCase().padStart(8, '0')

export function comments(threads: readonly Thread[]): Markup {
  const written = threads.flat().map(({ id, comment: { author, createdAt, text } }) => {
    const paragraphs = text.split('\n').map(
      (line, at, all) => xml`<w:p${at === all.length - 1 && xml` w14:paraId="${paragraphId(id)}"`}>
        <w:pPr><w:pStyle w:val="CommentText"/></w:pPr>
        ${at === 0 && xml`<w:r><w:annotationRef/></w:r>`}<w:r>${words(line)}</w:r>
      </w:p>`,
    )
    const date = createdAt.replace(/\.\d+/, '')
    return xml`<w:comment w:id="${id}" w:author="${author}" w:date="${date}">${paragraphs}</w:comment>`
  })
  return xml`<w:comments ${wordNamespaces}>${written}</w:comments>`
}

export function commentStates(threads: readonly Thread[]): Markup {
  const states = threads.map(([first, ...replies]) =>
    [first!, ...replies].map(({ id }, at) => {
      const parent = at > 0 && xml` w15:paraIdParent="${paragraphId(first!.id)}"`
      return xml`<w15:commentEx w15:paraId="${paragraphId(id)}"${parent} w15:done="${Number(first!.comment.resolved)}"/>`
    }),
  )
  return xml`<w15:commentsEx ${wordNamespaces}>${states}</w15:commentsEx>`
}
