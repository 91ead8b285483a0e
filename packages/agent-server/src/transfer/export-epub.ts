import { randomUUID } from 'node:crypto'
import { storyOf } from '../authority/seeding.js'
import type { WholeProject } from '../story/seed.js'
import { readBlocks } from '../text/index.js'
import { Page } from './export-html.js'
import { documentsOf, manuscriptOf } from './manuscript.js'
import { xml, xmlFile, type Content, type Markup } from './markup.js'
import { titleFrom, wordsOf } from './sections.js'
import { writeZip, type Packed } from './zip.js'

const css = `h1, h2, h3, h4, h5, h6 { margin: 2em 0 1em; text-align: center; page-break-after: avoid; }
p { margin: 0; }
p + p { text-indent: 1.5em; }
blockquote { margin: 1em 2em; }
hr { width: 20%; margin: 1.5em auto; border: 0; border-top: 1px solid; }
sup { line-height: 0; }
aside { margin-top: 1em; font-size: 0.85em; }
nav ol { list-style: none; }
`

interface Chapter {
  id: string
  title: string
  level: number
  page: Page
}

function xhtml(path: string, title: string, body: Content): Packed {
  const page = xml`<!DOCTYPE html>
    <html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">
      <head><title>${title}</title><link rel="stylesheet" type="text/css" href="style.css"/></head>
      <body>${body}</body>
    </html>`
  return { path: `book/${path}.xhtml`, content: xmlFile(page) }
}

/** Takes the chapters at `level` or deeper off the end of `waiting`, which is in reverse. */
function contents(waiting: Chapter[], level: number): Markup | undefined {
  const items = []
  while ((waiting.at(-1)?.level ?? 0) >= level) {
    const { id, title, level: own } = waiting.pop()!
    items.push(xml`<li><a href="${id}.xhtml">${title}</a>${contents(waiting, own + 1)}</li>`)
  }
  return items.length > 0 ? xml`<ol>${items}</ol>` : undefined
}

/** A title page, then a file for each heading. Text that has no heading continues the file before. */
function chaptersOf(project: WholeProject): Chapter[] {
  const documentOf = documentsOf(project)
  const chapters = [{ id: 'title', title: project.title, level: 1, page: new Page() }]
  chapters[0]!.page.heading(1, project.title)
  for (const { note, level, headed, afterBreak } of manuscriptOf(storyOf(project.records), documentOf)) {
    if (headed)
      chapters.push({ id: `section-${chapters.length}`, title: note.title, level, page: new Page() })
    const { page, title } = chapters.at(-1)!
    const blocks = readBlocks(documentOf(note.id), 'settled')
    const repeats = blocks[0] && titleFrom(wordsOf(blocks[0])) === title
    const isHeading = headed
      ? blocks[0]?.attrs?.style?.startsWith('heading')
      : chapters.length === 1 && blocks[0]?.content?.length === 1
    const own = repeats && isHeading ? blocks.shift()!.content : undefined
    if (headed) page.heading(level, own ?? title)
    if (afterBreak) page.block({ type: 'sceneBreak' }, level)
    for (const block of blocks) page.block(block, level)
  }
  return chapters
}

/** The manuscript as an EPUB 3, without comments or pending suggestions. A project has no language, so none is claimed. */
export function writeEpub(project: WholeProject): Promise<Uint8Array> {
  const chapters = chaptersOf(project)
  const container = xml`<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
    <rootfiles><rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/></rootfiles>
  </container>`
  const opf = xml`<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="identifier">
    <metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
      <dc:identifier id="identifier">urn:uuid:${randomUUID()}</dc:identifier>
      <dc:title>${project.title}</dc:title>
      <dc:language>und</dc:language>
      <meta property="dcterms:modified">${new Date().toISOString().replace(/\.\d+/, '')}</meta>
    </metadata>
    <manifest>
      <item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
      <item id="style" href="style.css" media-type="text/css"/>
      ${chapters.map(({ id }) => xml`<item id="${id}" href="${id}.xhtml" media-type="application/xhtml+xml"/>`)}
    </manifest>
    <spine>${chapters.map(({ id }) => xml`<itemref idref="${id}"/>`)}</spine>
  </package>`
  return writeZip([
    { path: 'mimetype', content: 'application/epub+zip', stored: true },
    { path: 'META-INF/container.xml', content: xmlFile(container) },
    { path: 'book/package.opf', content: xmlFile(opf) },
    { path: 'book/style.css', content: css },
    xhtml(
      'nav',
      project.title,
      xml`<nav epub:type="toc" role="doc-toc">${contents(chapters.toReversed(), 1)}</nav>`,
    ),
    ...chapters.map(({ id, title, page }) => xhtml(id, title, page.finish())),
  ])
}
