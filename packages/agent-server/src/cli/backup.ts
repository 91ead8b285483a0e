import { resolve } from 'node:path'
import type { Command } from 'commander'
import { counted } from '../story/counted.js'
import { locationOf } from './location.js'
import type { Operation } from './operation.js'
import { perform } from './perform.js'

/** Whichever process has the database writes the file, since it may be far too large to send. */
export const backUp: Operation<{ path: string }, null> = {
  name: 'backup',
  async run({ path }, { services }) {
    const { writeBackup } = await import('../db/backup/write.js')
    await writeBackup(services.database.sql, path)
    return null
  },
}

export function backupCommands(program: Command): void {
  program
    .command('backup')
    .description('write every account and project to one file')
    .argument('<file>')
    .action(async (file: string, _options: unknown, command: Command) => {
      await perform(command, backUp, { path: resolve(file) })
      console.error(`Backed up to ${resolve(file)}.`)
    })

  program
    .command('restore')
    .description('fill a new data folder or an empty database from a backup')
    .argument('<file>')
    .action(async (file: string, _options: unknown, command: Command) => {
      const [{ openDatabase }, { restoreBackup }] = await Promise.all([
        import('../db/database.js'),
        import('../db/backup/restore.js'),
      ])
      const database = await openDatabase(locationOf(command))
      const { accounts, projects } = await restoreBackup(database.sql, file).finally(() => database.close())
      console.error(`Restored ${counted(accounts, 'account')} and ${counted(projects, 'project')}.`)
    })
}
