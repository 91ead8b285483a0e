import { existsSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { syncDirectory } from './disk.js'

/**
 * Has `build` make another embedded database at the path that it is given, and puts that in the place of the one at
 * `path`, which need not be able to open. That one is `kept` under another name. Hold the data folder's lock.
 */
export async function replaceDatabase<Built>(
  path: string,
  build: (draft: string) => Promise<Built>,
): Promise<{ built: Built; kept?: string }> {
  const draft = `${path}.restoring`
  const discard = () => rm(draft, { recursive: true, force: true })
  await finishReplacing(path)
  try {
    await discard()
    const built = await build(draft)
    await rename(draft, `${path}.restored`)
    return { built, kept: await finishReplacing(path) }
  } finally {
    await discard()
  }
}

/** The last two renames. Opening a database does this too, in case a crash came between them. */
export async function finishReplacing(path: string): Promise<string | undefined> {
  if (!existsSync(`${path}.restored`)) return undefined
  const moment = new Date().toISOString().replace(/:/g, '-')
  const kept = existsSync(path) ? `${path}.replaced-${moment}` : undefined
  if (kept) await rename(path, kept)
  await rename(`${path}.restored`, path)
  syncDirectory(dirname(path))
  return kept
}
