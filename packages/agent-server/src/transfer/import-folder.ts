import { importLimits, limits, type NoteKind } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import { posix } from 'node:path'
import type { NoteSeed } from '../story/seed.js'
import { fromMarkdown, readMarkdown } from '../text/markdown-read.js'
import { kindNamed, readFrontMatter } from './front-matter.js'
import { readLabel } from './heading-label.js'
import { readPlainNote } from './import-text.js'
import { linkResolver } from './links.js'
import { tooLarge } from './refusals.js'
import { headed, isPlain, oneLine, titleBlock, wordsOf, type Section } from './sections.js'
import { isMatter } from './text-headings.js'
import { promoteProperties } from './typed-fields.js'

/** A file of a folder, by its path within that: text or Markdown, or else a Word document that has been read. */
export interface FolderFile {
  path: string
  text?: string
  document?: { heading?: BlockJson; blocks: BlockJson[] }
}

/** A file or a folder that becomes a note. A folder's `file` is its own note, if it has one. */
interface Entry {
  /** From the imported folder down to this entry. */
  names: string[]
  isFolder: boolean
  file?: FolderFile
}

const naturally = new Intl.Collator('en', { numeric: true })
const stemOf = (path: string): string => posix.parse(path).name

/** What is in the folder at `names`, given the files at any depth below it. */
function list(files: readonly FolderFile[], names: string[]): Entry[] {
  if (names.length >= limits.binderDepth)
    throw tooLarge(`Folders can be nested ${limits.binderDepth} deep at most.`)
  const groups = new Map<string, FolderFile[]>()
  for (const file of files) {
    const [name, ...below] = file.path.split('/').slice(names.length)
    const key = below.length > 0 ? `${name}/` : name!
    if (!groups.get(key)?.push(file)) groups.set(key, [file])
  }
  const sortKey = (key: string): string => key.replace(/\/$|\.\w+$/, '')
  return [...groups]
    .sort(([a], [b]) => naturally.compare(sortKey(a), sortKey(b)) || (a < b ? -1 : 1))
    .flatMap(([key, group]): Entry[] => {
      if (!key.endsWith('/')) return group.map((file) => ({ names: [...names, key], isFolder: false, file }))
      const path = [...names, key.slice(0, -1)]
      const inside = list(group, path)
      const own = inside.find(
        (entry) =>
          !entry.isFolder &&
          entry.names.length === path.length + 1 &&
          ['index', '_index', path.at(-1)].includes(stemOf(entry.file!.path)),
      )
      return [{ names: path, isFolder: true, file: own?.file }, ...inside.filter((entry) => entry !== own)]
    })
}

/** The kind of a note whose front matter gives none: by the folders that it is in, else by its name. */
function kindOf({ names, isFolder, file }: Entry, title: string, parent: NoteKind | undefined): NoteKind {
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
  return (
    byFolder ?? (isChapter || file?.document || /^\d{1,3}(?!\d)/.test(names.at(-1)!) ? 'chapter' : 'note')
  )
}

/** A note for each file and folder, in the order of their names. */
export function readFolder(files: readonly FolderFile[]): Section[] {
  const entries = list(files, [])
  if (entries.length > importLimits.notes)
    throw tooLarge(`There are over ${importLimits.notes} files and folders.`)
  const kinds: NoteKind[] = []
  const drafts = entries.map((entry) => {
    const { file: { path = '', text = '', document } = {}, names, isFolder } = entry
    const isMarkdown = !/\.txt$/i.test(path)
    const { fields, body } = isMarkdown ? readFrontMatter(text) : { fields: {}, body: text }
    const [first] = isMarkdown && /^\s*#|\n=/.test(body) ? readMarkdown(body) : []
    const opening = first?.level === 1 ? first.block : document?.heading
    const heading = opening && oneLine(wordsOf(opening))
    const title = fields.title ?? heading ?? (isFolder ? names.at(-1)! : stemOf(path))
    const kind = (kinds[names.length] = fields.kind ?? kindOf(entry, title, kinds[names.length - 1]))
    const repeatsTitle = first?.level === 1 && heading === title && isPlain(first.block)
    const own = { ...fields, kind, title }
    const note = headed(names.length, own, [document?.heading ?? titleBlock(title)], document?.blocks)
    return { note, entry, body, isMarkdown, repeatsTitle }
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
  return sections
}
