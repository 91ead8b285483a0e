import { modes, type Mode } from '@inkwarden/protocol/rules'
import { Option, type Command } from 'commander'
import { actingUser, type Operation } from './operation.js'
import { perform } from './perform.js'

interface TokenOptions {
  as: string
  project: string
  mode: Mode
}

export const createToken: Operation<TokenOptions, string> = {
  name: 'token create',
  async run({ as, project, mode }, { services }) {
    const userId = await actingUser(services, as)
    const wanted = { projectIds: [project], mode, name: 'Personal token' }
    return (await services.accounts.connections.create(userId, wanted)).token
  },
}

export function modeOption(): Option {
  return new Option('--mode <mode>', 'what the agent may do without asking').choices(modes).default('suggest')
}

export function tokenCommand(program: Command): void {
  program
    .command('token')
    .description('manage tokens for MCP clients')
    .command('create')
    .description('print a new token for one project; it cannot be shown again')
    .requiredOption('--as <email>', 'the person it acts for')
    .requiredOption('--project <id>', 'the project it opens')
    .addOption(modeOption())
    .action(async (options: TokenOptions, command: Command) => {
      console.log(await perform(command, createToken, options))
    })
}
