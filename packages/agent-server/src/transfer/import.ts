import { InkwardenError } from '@inkwarden/protocol/run'
import { basename, parse, resolve } from 'node:path'
import type { ProjectSeed } from '../story/seed.js'
import { countWords, plainText } from '../text/index.js'
import { checkSize, importLimits, readText, statOf, tooLarge } from './files.js'
import { readFolder } from './import-folder.js'
import { readMarkdownBook } from './import-markdown.js'
import { readPlainText, type Book } from './import-text.js'
import { allNotes, nest, titleFrom } from './sections.js'

export interface Manuscript {
  seed: ProjectSeed
  chapters: number
  /** In the text of every note. Titles are not counted. */
  words: number
  /** The files of a folder that are not text, by their paths within it. */
  skipped: string[]
}

const otherFormats = /\.(?:docx?|odt|rtf|pages|pdf|epub|mobi|zip|scrivx?|html?)$/i

function readFile(path: string): Book {
  const stats = statOf(path)
  const { base, name, ext } = parse(path)
  if (!stats.isFile()) throw new InkwardenError('bad_file', `${base} is neither a file nor a folder.`)
  if (otherFormats.test(base)) {
    const remedy = /zip/i.test(ext) ? 'Unpack it and import the folder.' : undefined
    throw new InkwardenError('bad_file', `${base} cannot be imported: ${ext} files are not supported.`, {
      remedy,
    })
  }
  checkSize(base, stats.size)
  const text = readText(path)
  if (!text.trim())
    throw new InkwardenError('bad_file', `${base} is empty.`, { remedy: 'Choose another file.' })
  const isMarkdown =
    /^\.(?:md|markdown|mdown|mkd)$/i.test(ext) ||
    /^#{1,6} \p{L}[^]*?^#{1,6} \p{L}/mu.test(text.slice(0, 200_000))
  return isMarkdown ? readMarkdownBook(text, name) : readPlainText(text, name)
}

/** Reads a text file, a Markdown file or a folder of them. Throws `bad_file` or `too_large`. */
export async function readManuscript(path: string): Promise<Manuscript> {
  const name = basename(resolve(path))
  const { title, sections, skipped } = statOf(path).isDirectory()
    ? { title: name, ...readFolder(path) }
    : { ...readFile(path), skipped: [] }
  if (sections.length > importLimits.notes)
    throw tooLarge(`${name} would make over ${importLimits.notes} notes.`)
  if (sections.length === 0 && statOf(path).isDirectory()) {
    throw new InkwardenError('bad_file', `${name} holds no .md or .txt files.`, {
      remedy: 'Choose another folder.',
    })
  }
  const seed = { title: titleFrom(title), notes: nest(sections) }
  const notes = allNotes(seed.notes)
  return {
    seed,
    chapters: notes.filter(({ fields }) => fields.kind === 'chapter').length,
    words: notes.reduce((sum, { blocks }) => sum + countWords(plainText(blocks)), 0),
    skipped,
  }
}
