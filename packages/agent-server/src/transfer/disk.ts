import { readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { becomesNote, importLimits, isHiddenPath } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { checkUploadSize, tooLarge } from './refusals.js'

/** A file that someone brings. In a folder, its path starts with the folder's name. */
export interface BroughtFile {
  path: string
  /** Absent for what is only listed as left out. */
  bytes?: Uint8Array
}

/** Gives a failure of the file system its cause in plain words. */
function onDisk<T>(path: string, read: (path: string) => T): T {
  try {
    return read(path)
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException
    const why = code === 'ENOENT' || code === 'ENOTDIR' ? 'there is no such file or folder' : message
    throw new InkwardenError('bad_file', `Cannot read ${path}: ${why}.`, { remedy: 'Check the path.', cause })
  }
}

/** A file, or a folder's files. All are measured before any is read, and symbolic links inside are not followed. */
export function filesAt(root: string): BroughtFile[] {
  const name = basename(resolve(root))
  const found: { path: string; source?: string }[] = []
  let count = 0
  const visit = (folder: string, path: string): void => {
    for (const each of onDisk(folder, () => readdirSync(folder, { withFileTypes: true }))) {
      if (isHiddenPath(each.name)) continue
      if (++count > importLimits.files) throw tooLarge(`${name} holds over ${importLimits.files} files.`)
      const [source, inner] = [join(folder, each.name), `${path}/${each.name}`]
      if (each.isDirectory()) visit(source, inner)
      else found.push({ path: inner, source: each.isFile() && becomesNote(each.name) ? source : undefined })
    }
  }
  const stats = onDisk(root, () => statSync(root))
  if (stats.isDirectory()) visit(root, name.replace(/^\.+/, '') || 'Untitled')
  else if (stats.isFile()) found.push({ path: name, source: root })
  else throw new InkwardenError('bad_file', `${name} is neither a file nor a folder.`)

  const sizes = found.map(({ source }) => (source ? onDisk(source, () => statSync(source).size) : 0))
  checkUploadSize(
    name,
    sizes.reduce((sum, size) => sum + size, 0),
  )
  return found.map(({ path, source }) => ({
    path,
    bytes: source ? onDisk(source, () => readFileSync(source)) : undefined,
  }))
}
