import { posix } from 'node:path'
import { becomesNote, importLimits, isHiddenPath } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { WholeProject } from '../story/seed.js'
import { hasWord } from '../text/words.js'
import { manifestPath } from './archive/format.js'
import type { ImportedComment } from './comment-edges.js'
import { composed, decodeText } from './decode.js'
import type { BroughtFile } from './disk.js'
import { splitDocument, wholeDocument } from './docx/read-chapters.js'
import { isOfficeFile, readDocx } from './docx/read.js'
import type { FolderFile } from './import-folder.js'
import { readMarkdownBook } from './import-markdown.js'
import { readPlainText } from './import-text.js'
import { checkTextSize, isEmpty, isZip, refuseOtherFormats, tooLarge, unsupported } from './refusals.js'
import type { Book } from './sections.js'
import { Zip, type Allowance } from './zip.js'

/** A book whose chapters may yet be corrected. */
export interface Manuscript extends Book {
  comments: ImportedComment[]
  /** What is flattened or left out, a sentence each. */
  notices: string[]
}

export type Recognised = Manuscript | { archive: WholeProject }

/** A file in a folder or a zip. One that cannot become a note has no `read`. */
interface Member {
  path: string
  size: number
  read?: () => Promise<Uint8Array>
}

const isWordFile = (path: string): boolean => /\.docx$/i.test(path)
const mostListed = 50

/** Reads whatever was brought, by what it holds. The same files always give the same sections. */
export async function recognise(files: readonly BroughtFile[]): Promise<Recognised> {
  const [first] = files
  const allowance = { bytes: importLimits.unpacked }
  const members = files.map(({ path, bytes }) => ({
    path,
    size: bytes?.length ?? 0,
    read: bytes && (async () => bytes),
  }))
  const found =
    first?.bytes && files.length === 1 && !first.path.includes('/')
      ? await readFile(composed(first.path), first.bytes, allowance)
      : await readMembers(undefined, members, allowance)
  if ('sections' in found && found.sections.length > importLimits.notes)
    throw tooLarge(`${found.title} would make over ${importLimits.notes} notes.`)
  return found
}

async function readFile(name: string, bytes: Uint8Array, allowance: Allowance): Promise<Recognised> {
  refuseOtherFormats(name, bytes)
  if (isZip(bytes)) return readZip(await Zip.open(name, bytes, allowance))
  checkTextSize(name, bytes.length)
  const text = decodeText(name, bytes)
  if (!text.trim()) throw isEmpty(name)
  const isMarkdown =
    /\.(?:md|markdown|mdown|mkd)$/i.test(name) ||
    /^#{1,6} \p{L}[^]*?^#{1,6} \p{L}/mu.test(text.slice(0, 200_000))
  const book = (isMarkdown ? readMarkdownBook : readPlainText)(text, posix.parse(name).name)
  return { ...book, comments: [], notices: [] }
}

async function readZip(zip: Zip): Promise<Recognised> {
  if (zip.has(manifestPath)) return { archive: await (await import('./archive/read.js')).readArchive(zip) }
  if (isOfficeFile(zip) || isWordFile(zip.name)) return readWordBook(zip)
  if (zip.has('mimetype') || zip.has('Index/Document.iwa'))
    throw unsupported(
      zip.name,
      zip.has('META-INF/container.xml') ? 'an EPUB' : 'an OpenDocument or Pages file',
    )
  const members = zip.paths.map((path) => ({
    path,
    size: zip.sizeOf(path),
    read: zip.isLink(path) ? undefined : () => zip.read(path),
  }))
  return readMembers(zip.name, members, zip.allowance)
}

async function readWordBook(zip: Zip): Promise<Manuscript> {
  const { blocks, ...rest } = await readDocx(zip)
  if (!blocks.some(({ block }) => block.content?.some(({ text }) => text && hasWord(text))))
    throw isEmpty(zip.name)
  return { ...splitDocument(blocks, posix.parse(zip.name).name), ...rest }
}

/** A folder that holds all the rest names the project, and is no note itself. */
async function readMembers(
  zipName: string | undefined,
  all: readonly Member[],
  allowance: Allowance,
): Promise<Manuscript> {
  const shown = all
    .filter(({ path }) => !isHiddenPath(path))
    .map((each) => ({ ...each, path: composed(each.path) }))
  const top = /^[^/]+\//.exec(shown[0]?.path ?? '')?.[0] ?? ''
  const around = shown.every(({ path }) => path.startsWith(top)) ? top : ''
  const title = around.slice(0, -1) || posix.parse(zipName ?? '').name || 'Untitled'
  const name = zipName ?? (around.slice(0, -1) || 'What you chose')
  const members = shown.map((member) => ({ ...member, path: member.path.slice(around.length) }))
  if (members.some(({ path }) => path.endsWith('.scrivx')))
    throw unsupported(name, 'a Scrivener project', 'In Scrivener, compile it to .docx, and import that.')

  const wanted = new Set(members.filter(({ path, read }) => read && becomesNote(path)))
  if (wanted.size === 0)
    throw new InkwardenError('bad_file', `${name} holds no .md, .txt or .docx files.`, {
      remedy: 'Choose another folder.',
    })
  if (wanted.size > importLimits.notes) throw tooLarge(`${name} would make over ${importLimits.notes} notes.`)
  checkTextSize(
    name,
    [...wanted].reduce((sum, { path, size }) => sum + (isWordFile(path) ? 0 : size), 0),
  )
  const left = members
    .filter((member) => !wanted.has(member))
    .map(({ path }) => path)
    .sort()
  const notices = left
    .slice(0, mostListed)
    .map((path) => `Left out: ${path}, which is not text, Markdown or .docx.`)
  if (left.length > mostListed) notices.push(`Left out: ${left.length - mostListed} more such files.`)

  const files: FolderFile[] = []
  let comments: ImportedComment[] = []
  for (const { path, read } of wanted) {
    const bytes = await read!()
    refuseOtherFormats(path, bytes)
    const zip = isWordFile(path) ? await Zip.open(path, bytes, allowance) : undefined
    // One document, or one file that was zipped to be sent, is a book and not a note.
    if (wanted.size === 1 && (zip ?? (zipName && !around && !isZip(bytes)))) {
      const book = zip ? await readWordBook(zip) : ((await readFile(path, bytes, allowance)) as Manuscript)
      return { ...book, notices: [...book.notices, ...notices] }
    }
    const document = zip && (await readDocx(zip))
    files.push(
      document ? { path, document: wholeDocument(document.blocks) } : { path, text: decodeText(path, bytes) },
    )
    comments = comments.concat(document?.comments ?? [])
    for (const notice of document?.notices ?? []) notices.push(`${notice.slice(0, -1)} (${path}).`)
  }
  const { readFolder } = await import('./import-folder.js')
  return { title, sections: readFolder(files), comments, notices }
}
