import type { NoteSeed, ProjectSeed } from '../story/seed.js'
import { writeMarkdown, type Writable } from '../text/markdown-write.js'
import { isOfBook } from './manuscript.js'
import { rolesOf, statedFields, writeRole, type Role } from './markdown-outline.js'
import { allNotes, placeNames, titleBlock, wordsOf } from './sections.js'

type Block = NoteSeed['blocks'][number]

/** A block of text, or a heading with what it stands for. */
interface Line {
  block: Block
  role?: Role & { level: number }
}

const isManuscript = ({ fields, children }: NoteSeed): boolean =>
  isOfBook(fields) || children.some(isManuscript)

/** The manuscript, then every other note, wherever in the binder it was. */
function inExportOrder(notes: readonly NoteSeed[]): NoteSeed[] {
  const others: NoteSeed[] = []
  const manuscript = (each: readonly NoteSeed[]): NoteSeed[] =>
    each.flatMap((note) => {
      if (isManuscript(note)) return { ...note, children: manuscript(note.children) }
      others.push(note)
      return []
    })
  return manuscript(notes).concat(others)
}

const isEmpty = ({ type, content = [] }: Block): boolean =>
  type === 'paragraph' && content.every((inline) => inline.type !== 'footnote' && !inline.text?.trim())

function linesOf(
  note: NoteSeed,
  level: number,
  derived: ReadonlyMap<NoteSeed, string>,
  titles: ReadonlyMap<string, string>,
): Line[] {
  const { title, kind, synopsis, status, tags = [], aliases = [], properties = {}, ...typed } = note.fields
  const given = aliases.filter((alias) => alias !== derived.get(note))
  const role = {
    kind,
    level,
    ...(synopsis && { synopsis }),
    ...(status && status !== 'draft' && { status }),
    ...(tags.length > 0 && { tags }),
    ...(given.length > 0 && { aliases: given }),
    ...(Object.keys(properties).length > 0 && { properties }),
    ...statedFields(typed, titles),
    ...(note.canon && note.canon !== 'draft' && note.canon !== 'retconned' && { canon: note.canon }),
  }
  const text = note.blocks
    .filter((block) => !isEmpty(block))
    .map((block): Line => {
      const depth = /^heading(\d)/.exec(block.attrs?.style ?? '')?.[1]
      return depth ? { block, role: { kind: 'heading', level: level + Number(depth) } } : { block }
    })
  const inside = note.children.flatMap((child) => linesOf(child, level + 1, derived, titles))
  return [{ block: titleBlock(title), role }, ...text, ...inside]
}

/**
 * The whole project as one file. Where a heading alone would import as something else, or its note has fields,
 * a comment above it says so; an ordinary book needs none.
 */
export function exportMarkdown(project: ProjectSeed): string {
  const notes = inExportOrder(project.notes)
  const derived = placeNames(notes)
  const titles = new Map(allNotes(notes).map(({ id, fields }) => [id, fields.title]))
  const lines: Line[] = [
    { block: titleBlock(project.title), role: { kind: 'title', level: 1 } },
    ...notes.flatMap((note) => linesOf(note, 2, derived, titles)),
  ]
  const headings = lines.flatMap(({ block, role }, at) => {
    const next = lines[at + 1]
    return role
      ? { level: Math.min(role.level, 6), title: wordsOf(block), hasText: !!next && !next.role }
      : []
  })
  const inferred = rolesOf(headings).values()

  const parts = lines.flatMap(({ block, role }): Writable[] => {
    if (!role) return [{ block }]
    const heading = { block, level: Math.min(role.level, 6) }
    const { level, ...said } = role
    const guess = inferred.next().value!
    if (guess.kind === role.kind && guess.level === level && Object.keys(said).length === 1) return [heading]
    return [writeRole(level > 6 ? role : said), heading]
  })
  return `${writeMarkdown(parts, { titleOf: (id) => titles.get(id) })}\n`
}
