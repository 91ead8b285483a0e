import { resolve } from 'node:path'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Command } from 'commander'
import type { Contents } from '../db/backup/format.js'
import type { Restored } from '../db/backup/restore.js'
import { holdFolder } from '../db/data-folder.js'
import type { DatabaseLocation } from '../db/database.js'
import { replaceDatabase } from '../db/replacement.js'
import { counted } from '../story/counted.js'
import { locationOf } from './location.js'
import type { Operation } from './operation.js'
import { perform } from './perform.js'

/** Whichever process has the embedded database writes the file, since it may be far too large to send. */
export const backUp: Operation<{ path: string }, Contents> = {
  name: 'backup',
  async run({ path }, { services, signal }) {
    const { writeBackup } = await import('../db/backup/write.js')
    return writeBackup(services.database, path, signal)
  },
}

export function backupCommands(program: Command): void {
  program
    .command('backup')
    .description('write every account and project to one file')
    .argument('<file>')
    .action(async (file: string, _options: unknown, command: Command) => {
      const [location, path] = [locationOf(command), resolve(file)]
      const contents = await ('url' in location
        ? backUpPostgres(location, path)
        : perform(command, backUp, { path }))
      console.error(`Backed up ${described(contents)} to ${path}.`)
    })

  program
    .command('restore')
    .description('fill a new data folder or an empty database from a backup')
    .argument('<file>')
    .option('--replace', 'set aside the database that the data folder has, even one that cannot be opened')
    .action(async (file: string, { replace }: { replace?: boolean }, command: Command) => {
      const location = locationOf(command)
      if (!replace) return report(await restore(location, file))
      if ('url' in location) {
        const remedy = 'Create an empty database, and restore into that.'
        throw new InkwardenError('bad_request', '--replace is only for a data folder.', { remedy })
      }
      await restoreOver(location.directory, file)
    })
}

/** It does not migrate: a backup taken ahead of an upgrade must leave the database to the servers now on it. */
async function backUpPostgres(location: { url: string }, path: string): Promise<Contents> {
  const [{ openDatabase }, { writeBackup }] = await Promise.all([
    import('../db/database.js'),
    import('../db/backup/write.js'),
  ])
  const database = await openDatabase(location, undefined, { asItIs: true })
  return writeBackup(database, path).finally(() => database.close())
}

async function restore(location: DatabaseLocation, file: string): Promise<Restored> {
  const [{ openDatabase }, { restoreBackup }] = await Promise.all([
    import('../db/database.js'),
    import('../db/backup/restore.js'),
  ])
  const database = await openDatabase(location)
  return restoreBackup(database.sql, file).finally(() => database.close())
}

async function restoreOver(directory: string, file: string): Promise<void> {
  const folder = await holdFolder(directory, () => console.error('Waiting for another command to finish…'))
  const { built, kept } = await replaceDatabase(folder.databasePath, (databasePath) =>
    restore({ folder: { ...folder, databasePath, release() {} } }, file),
  ).finally(() => folder.release())
  report(built)
  if (kept) console.error(`The database that was there is now ${kept}. Delete it once you are sure.`)
}

function report(restored: Restored): void {
  console.error(`Restored ${described(restored)}.`)
  if (restored.sealedKeys === 0) return
  console.error(
    `To open its ${counted(restored.sealedKeys, 'saved model key')}, keep the old data folder’s key-secret file or the old AI_KEY_SECRET. Otherwise each is asked for again.`,
  )
}

const described = ({ accounts, projects }: Contents): string =>
  `${counted(accounts, 'account')} and ${counted(projects, 'project')}`
