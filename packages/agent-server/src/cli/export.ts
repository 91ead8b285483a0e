import { writeFile } from 'node:fs/promises'
import { InkwardenError } from '@inkwarden/protocol/run'
import { Option, type Command } from 'commander'
import { actingUser, type Operation } from './operation.js'
import { perform } from './perform.js'

export const exportProject: Operation<{ as: string; projectId: string }, string> = {
  name: 'export',
  async run({ as, projectId }, { services }) {
    const { exportMarkdown } = await import('../transfer/index.js')
    return exportMarkdown(
      await services.authority.projects.contents(await actingUser(services, as), projectId),
    )
  },
}

export function exportCommand(program: Command): void {
  program
    .command('export')
    .description('write out a manuscript, without pending suggestions')
    .argument('<project-id>')
    .requiredOption('--as <email>', 'someone who can read the project')
    .addOption(new Option('--format <format>').choices(['md']).default('md'))
    .option('--out <file>', 'write here instead of to standard output')
    .action(async (projectId: string, { as, out }: { as: string; out?: string }, command: Command) => {
      const markdown = await perform(command, exportProject, { as, projectId })
      if (out === undefined) return void process.stdout.write(markdown)
      await writeFile(out, markdown).catch((cause: Error) => {
        const remedy = 'Choose another place with --out.'
        throw new InkwardenError('bad_file', `${out} cannot be written: ${cause.message}`, { remedy, cause })
      })
    })
}
