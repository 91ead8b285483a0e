import { constants, existsSync, statSync } from 'node:fs'
import { copyFile, mkdir, readdir, readFile, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { InkwardenError } from '@inkwarden/protocol/run'
import { newestBackup } from './backup/automatic.js'
import { freeBytes, syncDirectory, syncTree } from './disk.js'
import { isDiskFull, outageFrom } from './outage.js'
import { openSession } from './pglite-session.js'

/** The PostgreSQL inside the PGlite that package.json names. It reads no other's files. */
export const postgresMajor = 19

/** Twice what PostgreSQL takes when its log needs another file. With less, we start no work that can wait. */
export const spareBytes = 32 * 2 ** 20

/** Builds it aside and renames it, so that an interrupted first start leaves no half-made database. */
export async function createCluster(path: string): Promise<void> {
  const draft = `${path}.new`
  try {
    await rm(draft, { recursive: true, force: true })
    await mkdir(draft, { mode: 0o700 })
    await (await openSession({ dataDir: draft })).close()
    await syncTree(draft)
  } catch (cause) {
    const full = (await freeBytes(dirname(path))) < spareBytes
    await rm(draft, { recursive: true, force: true })
    throw new InkwardenError('bad_setting', `No database can be made in ${dirname(path)}.`, {
      remedy: full ? 'Its disk is full. Free 100 MB or more.' : 'Choose another folder with --data.',
      cause,
    })
  }
  await rename(draft, path)
  syncDirectory(dirname(path))
}

/** Throws, saying how to get the stories back, unless these files are for our PostgreSQL. */
export async function checkCluster(path: string): Promise<void> {
  // Without this file, PGlite would make a new database over the old.
  const major = await readFile(join(path, 'PG_VERSION'), 'utf8').then(parseInt, () => NaN)
  if (major === postgresMajor) return
  if (Number.isNaN(major)) throw await unopenable(path, new Error('its PG_VERSION file cannot be read'))
  throw new InkwardenError(
    'bad_setting',
    `The database in ${path} is in the format of PostgreSQL ${major}, and this Inkwarden has PostgreSQL ${postgresMajor}. It has not been changed.`,
    {
      remedy: [
        'To bring everything over, run this with the Inkwarden that you used before:',
        `  inkwarden backup all.backup --data "${dirname(path)}"`,
        'and then with this one:',
        restoreCommand(path, 'all.backup'),
        await wayBack(path),
      ].join('\n'),
    },
  )
}

export async function unopenable(path: string, cause: unknown): Promise<InkwardenError> {
  if (isDiskFull(cause)) return outageFrom(cause)
  const why = cause instanceof Error ? `: ${cause.message}` : ''
  return new InkwardenError('bad_setting', `The database in ${path} cannot be opened${why}.`, {
    remedy: `Check that its disk has room and that its files are yours to write.\n${await wayBack(path)}`,
    cause,
  })
}

const restoreCommand = (path: string, backup: string): string =>
  `  inkwarden restore "${backup}" --replace --data "${dirname(path)}"`

async function wayBack(path: string): Promise<string> {
  const backup = await newestBackup(dirname(path))
  if (!backup)
    return `This folder has no automatic backup. To use one of your own:\n${restoreCommand(path, 'FILE')}`
  const when = backup.written.toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'short' })
  return `Or go back to the backup of ${when}, which lacks what was written since:\n${restoreCommand(path, backup.path)}`
}

/** The coarsest clock that a file system stamps files with. */
const stampMilliseconds = 2_000

/**
 * Copies the files of a database that is in use. `paused` keeps it from working while the last changes are copied,
 * which leaves the copy as a crash at that moment would.
 */
export async function copyCluster(
  from: string,
  to: string,
  paused: (work: () => Promise<void>) => Promise<void>,
): Promise<void> {
  let since = 0
  const catchUp = async (): Promise<void> => {
    const started = Date.now()
    await mirror(from, to, since)
    since = started - stampMilliseconds
  }
  await catchUp()
  await catchUp()
  await paused(catchUp)
}

/** A file may go while this runs, as old ones of the log do. The next pass sees to its copy. */
async function mirror(from: string, to: string, since: number): Promise<void> {
  await mkdir(to, { recursive: true, mode: 0o700 })
  const [entries, copied] = await Promise.all([readdir(from, { withFileTypes: true }), readdir(to)])
  const left = new Set(copied)
  for (const entry of entries) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)]
    const known = left.delete(entry.name)
    try {
      if (entry.isDirectory()) await mirror(source, target, since)
      else if (!known || statSync(source).ctimeMs >= since)
        await copyFile(source, target, constants.COPYFILE_FICLONE)
    } catch (error) {
      if (existsSync(source)) throw error
    }
  }
  for (const name of left) await rm(join(to, name), { recursive: true })
}
