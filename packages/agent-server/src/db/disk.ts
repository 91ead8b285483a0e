import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { open, readdir, realpath, rename, rm, stat, statfs, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { InkwardenError } from '@inkwarden/protocol/run'

/** Makes a directory's entries durable. Windows has no such call. */
export function syncDirectory(path: string): void {
  if (process.platform === 'win32') return
  const directory = fs.openSync(path, 'r')
  try {
    fs.fsyncSync(directory)
  } finally {
    fs.closeSync(directory)
  }
}

export async function syncTree(path: string): Promise<void> {
  for (const entry of await readdir(path, { withFileTypes: true })) {
    if (entry.isDirectory()) await syncTree(join(path, entry.name))
    else await syncFile(join(path, entry.name))
  }
  syncDirectory(path)
}

async function syncFile(path: string): Promise<void> {
  const file = await open(path, 'r+')
  await file.sync().finally(() => file.close())
}

export async function freeBytes(path: string): Promise<number> {
  const { bavail, bsize } = await statfs(path)
  return bavail * bsize
}

/**
 * The file appears only once it is whole and on disk, so a failure leaves what was there before. Without `mode`,
 * it keeps the permissions of the file that it replaces. A device or a pipe is written to as it is.
 */
export async function writeWhole(
  path: string,
  content: Uint8Array | AsyncIterable<Uint8Array>,
  mode?: number,
): Promise<void> {
  try {
    const before = fs.existsSync(path) ? await stat(path) : undefined
    if (before && !before.isFile()) return await writeFile(path, content)
    const target = before ? await realpath(path) : path
    const draft = join(dirname(target), `${randomUUID()}${draftEnding}`)
    try {
      await writeFile(draft, content, { mode: mode ?? before?.mode })
      await syncFile(draft)
      await rename(draft, target)
    } finally {
      await rm(draft, { force: true })
    }
    syncDirectory(dirname(target))
  } catch (cause) {
    throw cause instanceof Error && 'syscall' in cause ? unwritable(path, cause) : cause
  }
}

/** Of the files that a killed `writeWhole` leaves. */
export const draftEnding = '.part'

export function unwritable(what: string, cause: Error): InkwardenError {
  // Node's message goes on to name the call and the draft.
  const why = /^E\w+: ([^,]+)/.exec(cause.message)?.[1] ?? cause.message
  return new InkwardenError('bad_file', `${what} cannot be written: ${why}.`, {
    remedy: 'Choose another place, or make room there.',
    cause,
  })
}
