import { references } from '@inkwarden/protocol'
import {
  fromMarkdown,
  headingStyle,
  paragraphOf,
  readMarkdown,
  type SourceBlock,
} from '../text/markdown-read.js'
import { readFrontMatter } from './front-matter.js'
import { readLabel } from './heading-label.js'
import { readPlainText } from './import-text.js'
import { linkResolver } from './links.js'
import { readRole, rolesOf, type Role } from './markdown-outline.js'
import {
  frontMatter,
  frontMatterTitle,
  headed,
  isPlain,
  titleFrom,
  wordsOf,
  type Book,
  type Section,
} from './sections.js'

export interface Part extends Omit<SourceBlock, 'source'> {
  stated?: Role
}

/** The blocks of a text, with each comment of an export moved onto the heading that it describes. */
function partsOf(blocks: readonly SourceBlock[]): Part[] {
  const stated = blocks.map(({ source, level }, at) =>
    !level && blocks[at + 1]?.level ? readRole(source) : undefined,
  )
  return blocks.flatMap((block, at) => (stated[at] ? [] : { ...block, stated: stated[at - 1] }))
}

/** The first section is the front matter, which may be empty. */
export interface Outline {
  title?: string
  sections: Section[]
  /** The fields that name other notes, which can be set once every note has its id. */
  naming?: Map<Section, NonNullable<Role['names']>>
}

export function splitAtHeadings(parts: readonly Part[]): Outline {
  const headings = parts.flatMap(({ block, level }, at) => {
    const next = parts[at + 1]
    return level ? { level, title: wordsOf(block), hasText: next !== undefined && !next.level } : []
  })
  const roles = rolesOf(headings).values()
  const front = frontMatter()
  const sections = [front]
  const naming: Outline['naming'] = new Map()
  let title
  for (const { block, level: written, stated } of parts) {
    const current = sections.at(-1)!
    if (!written) {
      current.blocks.push(block)
      continue
    }
    const inferred = roles.next().value!
    const { kind, level = written, canon, names, ...fields } = stated ?? inferred
    if (kind === 'heading' || (kind === 'title' && title !== undefined)) {
      const depth = current === front ? 1 : level - Math.ceil(current.level)
      current.blocks.push({ ...block, attrs: { ...block.attrs, style: headingStyle(depth) } })
    } else if (kind === 'title') {
      title = wordsOf(block)
      if (!isPlain(block)) current.blocks.push(block)
    } else {
      sections.push({
        ...headed(level, { ...fields, kind, title: wordsOf(block) }, [block]),
        ...(canon && { canon }),
      })
      if (names) naming.set(sections.at(-1)!, names)
    }
  }
  return { title, sections, naming }
}

function byHeadings(body: string): Outline {
  const outline = splitAtHeadings(partsOf(readMarkdown(body)))
  if (!body.includes('[[')) return outline
  // Links can be read only once the titles are known.
  const linked = splitAtHeadings(partsOf(readMarkdown(body, { resolveLink: linkResolver(outline.sections) })))
  if (linked.sections.length !== outline.sections.length) return outline
  linked.sections.forEach((each, index) => (each.id = outline.sections[index]!.id))
  return linked
}

/** With one heading or none, the chapters may be marked as they are in plain text. */
function byLines(body: string, name: string, marked: Outline): Outline {
  if (marked.sections.length > 2 || marked.title !== undefined) return marked
  const only = marked.sections[1]?.fields
  const { title, sections } = readPlainText(body, only?.title ?? name, fromMarkdown)
  if (only && sections.filter(({ fields }) => fields.kind === 'chapter').length < 2) {
    // A short story's one heading is its title too.
    return only.kind === 'chapter' && !readLabel(only.title) ? { ...marked, title: only.title } : marked
  }
  if (sections[0]?.fields.title !== frontMatterTitle) sections.unshift(frontMatter())
  return { title, sections }
}

function setNamed(naming: NonNullable<Outline['naming']>, idOf: (title: string) => string | undefined): void {
  for (const [{ fields }, names] of naming) {
    for (const [field, titles] of Object.entries(names)) {
      const ids = [...new Set(titles.flatMap((title) => idOf(title) ?? []))]
      const isToNotes = references.note.some((each) => each.field === field && each.to === 'note')
      if (isToNotes && ids.length > 0) Object.assign(fields, { [field]: field === 'factions' ? ids : ids[0] })
    }
  }
}

/** One Markdown file as a book. Its YAML fields go to the note of front matter. */
export function readMarkdownBook(text: string, name: string): Book {
  const { fields: given, body } = readFrontMatter(text)
  const { title: stated, kind: _, ...fields } = given
  const { title, sections, naming } = byLines(body, stated ?? name, byHeadings(body))
  if (naming?.size) setNamed(naming, linkResolver(sections))
  const front = sections[0]!
  Object.assign(front.fields, fields)
  // Of two titles, the one that does not name the project must still be kept; so must all of a long one.
  for (const each of new Set([title, stated])) {
    if (
      each &&
      each !== titleFrom(stated ?? title!) &&
      !front.blocks.some((block) => wordsOf(block) === each)
    ) {
      front.blocks.unshift(paragraphOf([{ type: 'text', text: each }]))
    }
  }
  const hasFront = front.blocks.length > 0 || Object.keys(fields).length > 0
  return { title: stated ?? title ?? name, sections: hasFront ? sections : sections.slice(1) }
}
