import { becomesNote, importLimits, isHiddenPath } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'

/** In a folder, the path starts with the folder's name. */
export interface ChosenFile {
  path: string
  file: File
}

export const picked = (files: Iterable<File>): ChosenFile[] =>
  Array.from(files, (file) => ({ path: file.webkitRelativePath || file.name, file }))

async function below(entry: FileSystemEntry): Promise<ChosenFile[]> {
  const path = entry.fullPath.slice(1)
  if (isHiddenPath(path)) return []
  if (entry.isFile)
    return [{ path, file: await new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle)) }]
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  const found: ChosenFile[][] = []
  // A folder is read a hundred entries at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle))
    if (batch.length === 0) return found.flat()
    found.push(...(await Promise.all(batch.map(below))))
  }
}

/** Call it during the drop event: afterwards the browser withholds the files. */
export async function dropped({ items, files }: DataTransfer): Promise<ChosenFile[]> {
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? [])
  return entries.some(({ isDirectory }) => isDirectory)
    ? (await Promise.all(entries.map(below))).flat()
    : picked(files)
}

/**
 * The files as they are now, so that what is imported is what was previewed even if one is saved again meanwhile.
 * Among several, a file that cannot become a note is sent by name alone.
 */
export async function snapshotOf(chosen: readonly ChosenFile[]): Promise<ChosenFile[]> {
  const isAlone = chosen.length === 1 && !chosen[0]!.path.includes('/')
  const files = chosen
    .filter(({ path }) => isAlone || !isHiddenPath(path))
    .map(({ path, file }) => ({ path, file: isAlone || becomesNote(path) ? file : new File([], file.name) }))
  if (files.length === 0)
    throw new InkwardenError('bad_file', 'That folder is empty.', { remedy: 'Choose another.' })
  if (files.reduce((sum, { file }) => sum + file.size, 0) > importLimits.upload) {
    throw new InkwardenError('too_large', `That is larger than ${importLimits.upload / 2 ** 20} MB.`, {
      remedy: 'Save a copy without its pictures, or import it in parts.',
    })
  }
  const copies = []
  for (const { path, file } of files)
    copies.push({ path, file: new File([await file.arrayBuffer()], file.name) })
  return copies
}
