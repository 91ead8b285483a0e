import { existsSync } from 'node:fs'
import { mkdir, readdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Log } from '../../log.js'
import type { Database } from '../database.js'
import { draftEnding } from '../disk.js'
import { versionOf } from '../migrate.js'
import type { Sql } from '../tables.js'
import { contentsOf } from './format.js'
import { writeBackup, writeBackupIn } from './write.js'

const daysKept = 7
const checkMinutes = 1
const retryMinutes = 60

const backupsOf = (directory: string): string => join(directory, 'backups')

/** Makes the folder, and clears it of what a crash left half written. Returns the backups' names, in order. */
async function prepare(folder: string): Promise<string[]> {
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const names = await readdir(folder)
  for (const name of names) if (name.endsWith(draftEnding)) await rm(join(folder, name))
  return names.filter((name) => name.endsWith('.backup')).sort()
}

export async function newestBackup(directory: string): Promise<{ path: string; written: Date } | undefined> {
  const folder = backupsOf(directory)
  const names = existsSync(folder) ? await readdir(folder) : []
  const paths = names.filter((name) => name.endsWith('.backup')).map((name) => join(folder, name))
  const backups = await Promise.all(paths.map(async (path) => ({ path, written: (await stat(path)).mtime })))
  return backups.sort((a, b) => b.written.getTime() - a.written.getTime())[0]
}

export async function backUpBeforeMigrating(tx: Sql, directory: string): Promise<void> {
  const folder = backupsOf(directory)
  await prepare(folder)
  await writeBackupIn(tx, join(folder, `before-version-${(await versionOf(tx)) + 1}.backup`))
}

/** Writes the day's backup unless it is there, and then drops the oldest. */
export async function backUpDay(
  database: Database,
  directory: string,
  day: Date,
  signal?: AbortSignal,
): Promise<void> {
  const folder = backupsOf(directory)
  const name = `daily-${day.toISOString().slice(0, 10)}.backup`
  // An empty database, such as one made in place of a lost one, must not push out the backups of that.
  if (existsSync(join(folder, name)) || (await contentsOf(database.sql)).accounts === 0) return
  const earlier = (await prepare(folder)).filter((each) => /^daily-[\d-]{10}\.backup$/.test(each))
  await writeBackup(database, join(folder, name), signal)
  for (const each of earlier.slice(0, 1 - daysKept)) await rm(join(folder, each))
}

/** Keeps a data folder backed up on every day that it is served. Returns the function that stops it. */
export function backUpDaily(database: Database, directory: string, log: Log): () => Promise<void> {
  const stop = new AbortController()
  let working: Promise<void> = Promise.resolve()
  let retryAt = 0
  const check = async (): Promise<void> => {
    if (stop.signal.aborted || Date.now() < retryAt) return
    await backUpDay(database, directory, new Date(), stop.signal).catch((err: unknown) => {
      if (!stop.signal.aborted) log.error({ err }, 'The daily backup failed')
      retryAt = Date.now() + retryMinutes * 60_000
    })
  }
  const timer = setInterval(() => void (working = working.then(check)), checkMinutes * 60_000).unref()
  return () => {
    clearInterval(timer)
    stop.abort()
    return working
  }
}
