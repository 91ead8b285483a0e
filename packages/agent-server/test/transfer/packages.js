import * as Y from 'yjs'
import { storyOf } from '#src/authority/seeding.js'
import { finish, recognise } from '#src/transfer/index.js'
import { documentsOf } from '#src/transfer/manuscript.js'
import { writeZip, Zip } from '#src/transfer/zip.js'
import { readFlow } from '#src/text/document.js'
import { spanOf } from '#src/text/anchors.js'
import { readBlocks } from '#src/text/index.js'
import { toMarkdown } from '#src/text/markdown.js'

export const zipOf = (files) => writeZip(Object.entries(files).map(([path, content]) => ({ path, content })))

/** A zip's files as text, by path. */
export async function unzip(bytes) {
  const zip = await Zip.open('test', bytes)
  const files = {}
  for (const path of zip.paths) files[path] = new TextDecoder().decode(await zip.read(path))
  return files
}

export const r = (text, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`
/** `content` is text, or XML if it starts with a tag. */
export const p = (content, properties = '') =>
  `<w:p><w:pPr>${properties}</w:pPr>${!content || content.startsWith('<') ? content : r(content)}</w:p>`
export const style = (id) => `<w:pStyle w:val="${id}"/>`

/** A .docx from its body and, by type, the content of its other parts. */
export function docx(body, { links = {}, ...parts } = {}) {
  const relations = (all) =>
    `<Relationships>${all.map(([id, type, target]) => `<Relationship Id="${id}" Type="urn:x/${type}" Target="${target}"/>`).join('')}</Relationships>`
  return zipOf({
    '[Content_Types].xml': '<Types/>',
    '_rels/.rels': relations([['main', 'officeDocument', '/word/document2.xml']]),
    'word/document2.xml': `<w:document><w:body>${[body].flat().join('')}</w:body></w:document>`,
    'word/_rels/document2.xml.rels': relations([
      ...Object.keys(parts).map((type) => [type, type, `${type}.xml`]),
      ...Object.entries(links).map(([id, address]) => [id, 'hyperlink', address]),
    ]),
    ...Object.fromEntries(
      Object.entries(parts).map(([type, xml]) => [`word/${type}.xml`, `<w:${type}>${xml}</w:${type}>`]),
    ),
  })
}

/** Ways to look at a project that has been imported but not stored. */
export function inspect(project) {
  const story = storyOf(project.records)
  const documentOf = documentsOf(project)
  const doc = (title) => documentOf(story.all('note').find((note) => note.title === title).id)
  const passage = ({ note, anchor }) => {
    const span = anchor && spanOf(documentOf(note), anchor)
    return span && readFlow(documentOf(note)).text.slice(span.from, span.to)
  }
  return {
    project,
    story,
    doc,
    passage,
    outline: story.binder.map(({ note, depth }) => `${'  '.repeat(depth)}${note.kind}: ${note.title}`),
    text: (title, view = 'settled') => toMarkdown(readBlocks(doc(title), view)),
    /** Each thread as its note, its passage, whether it is resolved, and its comments. */
    threads: story
      .all('comment')
      .filter(({ replyTo }) => !replyTo)
      .map((first) => [
        story.note(first.note).title,
        passage(first),
        first.resolved,
        ...[
          first,
          ...story.referringTo(first.id, 'comment').sort((a, b) => a.createdAt.localeCompare(b.createdAt)),
        ].map(({ author, text }) => `${author}: ${text}`),
      ])
      .sort(),
  }
}

export async function imported(path, bytes, corrections) {
  const found = await recognise([{ path, bytes: Buffer.from(await bytes) }])
  return { ...inspect(finish(found, corrections).project), notices: found.notices }
}

export const textOf = (noteId, doc) => ({ noteId, data: Y.encodeStateAsUpdate(doc), words: 0 })

/** The code and the message that an import is refused with. */
export const refusalOf = (attempt) =>
  attempt.then(
    () => 'accepted',
    ({ code, message }) => `${code} ${message}`,
  )
