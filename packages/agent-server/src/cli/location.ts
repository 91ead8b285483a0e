import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Command } from 'commander'
import envPaths from 'env-paths'
import { runFolder } from '../db/data-folder.js'

type Location = { directory: string } | { url: string }

export const defaultDataFolder: string = envPaths('inkwarden', { suffix: '' }).data

/** `--data`, or else DATABASE_URL, or else the user's data folder. */
export function locationOf(command: Command): Location {
  const { data } = command.optsWithGlobals<{ data?: string }>()
  // An unset shell variable must not turn into the present folder, or into the real data.
  if (data === '') throw new InkwardenError('bad_setting', '--data is empty.', { remedy: 'Name a folder.' })
  const url = process.env.DATABASE_URL?.trim()
  return !data && url ? { url } : { directory: resolve(data ?? defaultDataFolder) }
}

/** Notes where a data folder is being served, so that other commands can print links into the app. */
export function rememberAddress(location: Location, address: string): void {
  if ('directory' in location) writeFileSync(addressFile(location.directory), address)
}

export function lastAddress(location: Location): string | undefined {
  const file = 'directory' in location && addressFile(location.directory)
  return file && existsSync(file) ? readFileSync(file, 'utf8') : undefined
}

function addressFile(directory: string): string {
  return join(runFolder(directory), 'address')
}
