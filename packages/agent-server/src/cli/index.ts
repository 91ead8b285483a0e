import { InkwardenError } from '@inkwarden/protocol/run'
import { Command } from 'commander'
import { unwritable } from '../db/disk.js'
import { isDiskFull, outageFrom } from '../db/outage.js'
import { askCommand } from './ask.js'
import { backupCommands } from './backup.js'
import { exportCommand } from './export.js'
import { importCommand } from './import.js'
import { defaultDataFolder } from './location.js'
import { mcpCommand } from './mcp.js'
import { planCommand } from './plan.js'
import { printable } from './operation.js'
import { quotaCommand } from './quota.js'
import { serveCommand } from './serve.js'
import { tokenCommand } from './token.js'
import { userCommand } from './user.js'

export interface Installation {
  version: string
  /** Finds the built app, or builds it. Only `serve` calls this. */
  appDirectory(): Promise<string>
}

/** Runs the command in `process.argv` and sets the exit code. */
export async function main({ version, appDirectory }: Installation): Promise<void> {
  const program = new Command('inkwarden')
    .description('A writing room for fiction, with an agent in it.')
    .version(version)
    .option('--data <folder>', `where everything is stored (default: DATABASE_URL, or ${defaultDataFolder})`)
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see how it is used.')
  serveCommand(program, appDirectory)
  for (const add of [
    userCommand,
    importCommand,
    exportCommand,
    tokenCommand,
    planCommand,
    quotaCommand,
    askCommand,
    mcpCommand,
    backupCommands,
  ])
    add(program)

  const report = (error: InkwardenError): void => {
    console.error(printable(`inkwarden: ${error.message}\n${error.remedy}`))
    process.exitCode = 1
  }
  // A reader that has had enough, such as `head`, is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') report(unwritable('Standard output', error))
  })
  // Nor is a log whose disk is full a reason to stop serving.
  process.stderr.on('error', () => {})
  try {
    await program.parseAsync()
  } catch (error) {
    if (isDiskFull(error)) report(outageFrom(error))
    else if (error instanceof InkwardenError) report(error)
    else throw error
  }
}
