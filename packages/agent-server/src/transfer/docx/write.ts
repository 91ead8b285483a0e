import { storyOf } from '../../authority/seeding.js'
import type { WholeProject } from '../../story/seed.js'
import { documentsOf, manuscriptOf } from '../manuscript.js'
import { xml, xmlFile, type Content, type Markup } from '../markup.js'
import { writeZip, type Packed } from '../zip.js'
import { BodyWriter } from './write-body.js'
import { comments, commentStates, threadsOn } from './write-comments.js'
import {
  footnoteSeparators,
  header,
  numbering,
  page,
  settings,
  styles,
  wordNamespaces,
} from './write-layout.js'
import { RunWriter } from './write-runs.js'

const schemas = 'http://schemas.openxmlformats.org'
const relationTypes = `${schemas}/officeDocument/2006/relationships`
const wordTypes = 'application/vnd.openxmlformats-officedocument.wordprocessingml'

const file = (path: string, markup: Markup): Packed => ({ path, content: xmlFile(markup) })

const relation = (id: string, type: string, target: string): Markup =>
  xml`<Relationship Id="${id}" Type="${type}" Target="${target}"/>`

function relations(path: string, inner: Content, links: ReadonlyMap<string, string> = new Map()): Packed {
  const outer = [...links].map(
    ([address, id]) =>
      xml`<Relationship Id="${id}" Type="${relationTypes}/hyperlink" Target="${address}" TargetMode="External"/>`,
  )
  return file(
    path,
    xml`<Relationships xmlns="${schemas}/package/2006/relationships">${inner}${outer}</Relationships>`,
  )
}

/** The manuscript as a Word document, with its comments, and its pending suggestions as tracked changes. */
export function writeDocx(project: WholeProject): Promise<Uint8Array> {
  const story = storyOf(project.records)
  const documentOf = documentsOf(project)
  const divisions = manuscriptOf(story, documentOf)
  const threads = threadsOn(
    story,
    divisions.map(({ note }) => note.id),
  )
  const runs = new RunWriter(threads.flat(2).length)
  const body = new BodyWriter(project.title, runs)
  divisions.forEach((division, at) => body.add(division, documentOf(division.note.id), threads[at]!))
  const document = xml`<w:document ${wordNamespaces}><w:body>${body.finish()}${page}</w:body></w:document>`
  const chapterLevel = divisions.reduce(
    (most, { note, level }) => (note.kind === 'chapter' ? Math.max(most, level) : most),
    1,
  )

  // Each part's name is also its type, and its id in the document.
  const parts = Object.entries({
    styles: styles(chapterLevel),
    numbering: numbering(body.numberedLists),
    settings,
    header: header(project.title),
    footnotes: xml`<w:footnotes ${wordNamespaces}>${footnoteSeparators}${runs.footnotes}</w:footnotes>`,
    comments: comments(threads.flat()),
    commentsExtended: commentStates(threads.flat()),
  })
  const typeOf = (name: string): string =>
    `${name === 'commentsExtended' ? 'http://schemas.microsoft.com/office/2011/relationships' : relationTypes}/${name}`
  return writeZip([
    file(
      '[Content_Types].xml',
      xml`<Types xmlns="${schemas}/package/2006/content-types">
        <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
        <Default Extension="xml" ContentType="application/xml"/>
        <Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>
        <Override PartName="/word/document.xml" ContentType="${wordTypes}.document.main+xml"/>
        ${parts.map(([name]) => xml`<Override PartName="/word/${name}.xml" ContentType="${wordTypes}.${name}+xml"/>`)}
      </Types>`,
    ),
    relations('_rels/.rels', [
      relation('document', `${relationTypes}/officeDocument`, 'word/document.xml'),
      relation('core', `${schemas}/package/2006/relationships/metadata/core-properties`, 'docProps/core.xml'),
    ]),
    file(
      'docProps/core.xml',
      xml`<cp:coreProperties xmlns:cp="${schemas}/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <dc:title>${project.title}</dc:title>
      </cp:coreProperties>`,
    ),
    file('word/document.xml', document),
    relations(
      'word/_rels/document.xml.rels',
      parts.map(([name]) => relation(name, typeOf(name), `${name}.xml`)),
      runs.links.document,
    ),
    relations('word/_rels/footnotes.xml.rels', [], runs.links.footnotes),
    ...parts.map(([name, markup]) => file(`word/${name}.xml`, markup)),
  ])
}
