/*
 * PGlite does not notice a second process in its directory, and the two then lose each other's commits. So a data
 * folder has two locks. `database` is held by whoever has PGlite open, and others wait for it. `server` is held by
 * a process that means to stay, so that a second server is refused instead of waiting for ever.
 *
 * They are the operating system's locks on an open file. It releases them however the process ends, so there is no
 * stale lock to detect and none to take over.
 */
import { closeSync, mkdirSync, openSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { InkwardenError } from '@inkwarden/protocol/run'

/** A data folder whose database this process alone may open. */
export interface DataFolder {
  path: string
  databasePath: string
  release(): void
}

/** The owner-only folder for the locks and the control socket. Creates it and the data folder if need be. */
export function runFolder(directory: string): string {
  const path = join(resolve(directory), 'run')
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 })
  } catch (cause) {
    throw unusable(directory, cause)
  }
  return path
}

/** Takes the folder for one command, or returns nothing if another process has it. */
export function tryFolder(directory: string): DataFolder | undefined {
  const release = lock(directory, 'database')
  const path = resolve(directory)
  return release && { path, databasePath: join(path, 'database'), release }
}

/** Takes the folder for a server, once any command is done with it. Throws `data_in_use` if a server has it. */
export async function holdFolder(directory: string, onWait: () => void): Promise<DataFolder> {
  const releaseServer = lock(directory, 'server')
  if (!releaseServer) {
    throw new InkwardenError(
      'data_in_use',
      `Another Inkwarden server is already using ${resolve(directory)}.`,
      { remedy: 'Stop the other server, or choose another folder with --data.' },
    )
  }
  const folder = await awaitTurn(() => tryFolder(directory), onWait).catch((error: unknown) => {
    releaseServer()
    throw error
  })
  return {
    ...folder,
    release() {
      folder.release()
      releaseServer()
    },
  }
}

/** Repeats `attempt` until it gives something. `onWait` is called once, if that takes more than two seconds. */
export async function awaitTurn<Turn>(
  attempt: () => Turn | undefined | Promise<Turn | undefined>,
  onWait: () => void,
): Promise<Turn> {
  for (let tries = 1; ; tries++) {
    const turn = await attempt()
    if (turn) return turn
    if (tries === 40) onWait()
    await delay(50)
  }
}

function lock(directory: string, name: 'server' | 'database'): (() => void) | undefined {
  const { tryLock } = fileLocks()
  const path = join(runFolder(directory), `${name}.lock`)
  let file: number
  try {
    file = openSync(path, 'a+', 0o600)
    if (tryLock(file)) return () => closeSync(file)
  } catch (cause) {
    throw unusable(directory, cause)
  }
  closeSync(file)
  return undefined
}

/** Loaded at first need, so that a system for which it has no build can still serve from PostgreSQL. */
function fileLocks(): typeof import('fs-native-extensions') {
  try {
    return createRequire(import.meta.url)('fs-native-extensions')
  } catch (cause) {
    throw new InkwardenError(
      'bad_setting',
      'The library that locks a data folder does not load on this system.',
      {
        remedy: 'Set DATABASE_URL to use PostgreSQL, or run on Linux with glibc, macOS or Windows.',
        cause,
      },
    )
  }
}

function unusable(directory: string, cause: unknown): InkwardenError {
  return new InkwardenError(
    'bad_setting',
    `${directory} cannot be the data folder: ${(cause as Error).message}`,
    {
      remedy: 'Choose a folder on a local disk that you can write to, with --data.',
      cause,
    },
  )
}
