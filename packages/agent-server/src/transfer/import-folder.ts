import { limits, type NoteKind } from '@inkwarden/protocol'
import { readdirSync } from 'node:fs'
import { basename, join, parse } from 'node:path'
import type { NoteSeed } from '../story/seed.js'
import { fromMarkdown, readMarkdown } from '../text/markdown-read.js'
import { checkSize, importLimits, onDisk, readText, statOf, tooLarge } from './files.js'
import { kindNamed, readFrontMatter } from './front-matter.js'
import { readLabel } from './heading-label.js'
import { isPlain, wordsOf } from './import-markdown.js'
import { readPlainNote } from './import-text.js'
import { linkResolver } from './links.js'
import { oneLine, section, type Section } from './sections.js'
import { isMatter } from './text-headings.js'
import { promoteProperties } from './typed-fields.js'

/** A file or a folder that becomes a note. A folder's `file` is its own note, if it has one. */
interface Entry {
  /** From the imported folder down to this entry. */
  names: string[]
  isFolder: boolean
  file?: string
}

const naturally = new Intl.Collator('en', { numeric: true })
const isText = (name: string): boolean => /\.(?:md|markdown|txt)$/i.test(name)

/** Everything is listed and measured before anything is read. Symbolic links are not followed. */
function list(root: string): { entries: Entry[]; skipped: string[] } {
  const skipped: string[] = []
  let bytes = 0
  let count = 0
  const visit = (names: string[]): Entry[] => {
    if (names.length >= limits.binderDepth)
      throw tooLarge(`Folders can be nested ${limits.binderDepth} deep at most.`)
    const found = onDisk(join(root, ...names), (path) => readdirSync(path, { withFileTypes: true }))
    return found
      .filter(({ name }) => !name.startsWith('.') && name !== '__MACOSX')
      .sort((a, b) => naturally.compare(a.name.replace(/\.\w+$/, ''), b.name.replace(/\.\w+$/, '')))
      .flatMap((each): Entry[] => {
        const path = [...names, each.name]
        if (!each.isDirectory() && !(each.isFile() && isText(each.name))) {
          skipped.push(path.join('/'))
          return []
        }
        if (++count > importLimits.notes)
          throw tooLarge(`${basename(root)} has over ${importLimits.notes} files and folders.`)
        if (each.isFile()) {
          const file = join(root, ...path)
          checkSize(basename(root), (bytes += statOf(file).size))
          return [{ names: path, isFolder: false, file }]
        }
        const inside = visit(path)
        const own = inside.find(
          (entry) =>
            !entry.isFolder &&
            entry.names.length === path.length + 1 &&
            ['index', '_index', each.name].includes(parse(entry.file!).name),
        )
        return inside.length > 0
          ? [{ names: path, isFolder: true, file: own?.file }, ...inside.filter((entry) => entry !== own)]
          : []
      })
  }
  return { entries: visit([]), skipped }
}

/** The kind of a note whose front matter gives none: by the folders that it is in, else by its name. */
function kindOf({ names, isFolder }: Entry, title: string, parent: NoteKind | undefined): NoteKind {
  const labels = [
    title,
    names
      .at(-1)!
      .replace(/\.\w+$/, '')
      .replace(/[-_]+/g, ' '),
  ].map(readLabel)
  const isChapter = labels.some((label) => label && ['chapter', 'named', 'epilogue'].includes(label.type))
  if (isFolder) return isChapter ? 'chapter' : 'folder'
  if (parent === 'chapter') return 'scene'
  if (labels.some((label) => label && isMatter(label))) return 'note'
  const byFolder = names
    .slice(0, -1)
    .map((name) => name.replace(/^[\d\s._-]+/, ''))
    .map((name) => (/^(?:manuscript|draft)$/i.test(name) ? 'chapter' : kindNamed(name)))
    .findLast((kind) => kind !== undefined && kind !== 'folder')
  return byFolder ?? (isChapter || /^\d{1,3}(?!\d)/.test(names.at(-1)!) ? 'chapter' : 'note')
}

/** A note for each text file, in the order of their names, and the paths of whatever else is there. */
export function readFolder(root: string): { sections: Section[]; skipped: string[] } {
  const { entries, skipped } = list(root)
  const kinds: NoteKind[] = []
  const drafts = entries.map((entry) => {
    const { file, names, isFolder } = entry
    const text = file ? readText(file) : ''
    const isMarkdown = !/\.txt$/i.test(file ?? '')
    const { fields, body } = isMarkdown ? readFrontMatter(text) : { fields: {}, body: text }
    const [first] = isMarkdown && /^\s*#|\n=/.test(body) ? readMarkdown(body) : []
    const heading = first?.level === 1 ? oneLine(wordsOf(first.block)) : undefined
    const title = fields.title ?? heading ?? (isFolder ? names.at(-1)! : parse(file!).name)
    const kind = (kinds[names.length] = fields.kind ?? kindOf(entry, title, kinds[names.length - 1]))
    const repeatsTitle = heading === title && isPlain(first!.block)
    return { note: section(names.length, { ...fields, kind, title }), entry, body, isMarkdown, repeatsTitle }
  })

  const paths = new Map<NoteSeed, string>()
  for (const { note, entry } of drafts) if (entry.file) paths.set(note, entry.names.join('/'))
  const sections = drafts.map(({ note }) => note)
  const resolveLink = linkResolver(sections, (note) => paths.get(note))
  promoteProperties(sections, resolveLink)
  for (const { note, body, isMarkdown, repeatsTitle } of drafts) {
    const blocks = isMarkdown ? fromMarkdown(body, { resolveLink }) : readPlainNote(body)
    note.blocks = note.blocks.concat(blocks.slice(repeatsTitle ? 1 : 0))
  }
  return { sections, skipped }
}
