import { mkdir, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { performance } from 'node:perf_hooks'
import type { Log } from '../../log.js'
import { versionOf } from '../migrate.js'
import type { Sql } from '../tables.js'
import { writeBackup, writeBackupIn } from './write.js'

const daysKept = 7
const checkMinutes = 1
const patienceMinutes = 60
/** Of a minute, the most that a quiet server spends working. */
const quietShare = 0.02

async function backupsIn(directory: string): Promise<string> {
  const folder = join(directory, 'backups')
  await mkdir(folder, { recursive: true, mode: 0o700 })
  return folder
}

export async function backUpBeforeMigrating(tx: Sql, directory: string): Promise<void> {
  await writeBackupIn(
    tx,
    join(await backupsIn(directory), `before-version-${(await versionOf(tx)) + 1}.backup`),
  )
}

/** Writes the day's backup unless it is there, and then drops the oldest and whatever a crash left half written. */
export async function backUpDay(sql: Sql, directory: string, day: Date): Promise<void> {
  const folder = await backupsIn(directory)
  const name = `daily-${day.toISOString().slice(0, 10)}.backup`
  const earlier = (await readdir(folder)).filter((each) => each.startsWith('daily-')).sort()
  if (earlier.includes(name)) return
  await writeBackup(sql, join(folder, name))
  const kept = earlier.filter((each) => each.endsWith('.backup')).slice(1 - daysKept)
  for (const each of earlier) if (!kept.includes(each)) await rm(join(folder, each))
}

/**
 * Keeps a data folder backed up on every day that it is served. Returns the function that stops it. The embedded
 * database does one thing at a time, so a backup waits for a quiet minute, though not for ever.
 */
export function backUpDaily(sql: Sql, directory: string, log: Log): () => Promise<void> {
  let working: Promise<void> = Promise.resolve()
  let load = performance.eventLoopUtilization()
  let triedAt = Date.now()
  let failed = false
  const check = async (): Promise<void> => {
    const quiet = performance.eventLoopUtilization(load).utilization < quietShare
    load = performance.eventLoopUtilization()
    if ((failed || !quiet) && Date.now() - triedAt < patienceMinutes * 60_000) return
    triedAt = Date.now()
    failed = await backUpDay(sql, directory, new Date()).then(
      () => false,
      (err: unknown) => {
        log.error({ err }, 'The daily backup failed')
        return true
      },
    )
  }
  const timer = setInterval(() => void (working = working.then(check)), checkMinutes * 60_000).unref()
  return () => {
    clearInterval(timer)
    return working
  }
}
