import { writeFile } from 'node:fs/promises'
import type { ExportFormat } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { Option, type Command } from 'commander'
import { counted } from '../story/counted.js'
import type { WholeProject } from '../story/seed.js'
import { actingUser, type Operation } from './operation.js'
import { pack, unpack, type Parcel } from './parcel.js'
import { perform } from './perform.js'

interface ExportOptions {
  as: string
  format: ExportFormat
  out?: string
}

export const exportProject: Operation<ExportOptions & { projectId: string }, Parcel<WholeProject>> = {
  name: 'export',
  async run({ as, projectId, format }, { services }) {
    const { readProject } = await import('../authority/planting.js')
    const userId = await actingUser(services, as)
    return pack(await readProject(services.database, userId, projectId, format === 'archive'))
  },
}

export function exportCommand(program: Command): void {
  program
    .command('export')
    .description('write out a manuscript, a branching story as ink, or a whole project as an archive')
    .argument('<project-id>')
    .requiredOption('--as <email>', 'someone who can read the project')
    .addOption(
      new Option('--format <format>')
        .choices(['md', 'docx', 'epub', 'ink', 'archive'] satisfies ExportFormat[])
        .default('md'),
    )
    .option('--out <file>', 'write here instead of to standard output')
    .action(async (projectId: string, { as, format, out }: ExportOptions, command: Command) => {
      if (format !== 'md' && format !== 'ink' && out === undefined && process.stdout.isTTY) {
        const remedy = 'Name a file with --out.'
        throw new InkwardenError('bad_request', `A terminal cannot show the ${format} format.`, { remedy })
      }
      const project = unpack(await perform(command, exportProject, { as, projectId, format }))
      const { leftOutOf, writeExport } = await import('../transfer/index.js')
      const bytes = await writeExport(project, format)
      const leftOut = leftOutOf(project, format).length
      if (leftOut > 0)
        console.error(
          `Left out: ${counted(leftOut, 'note')} outside the manuscript. Markdown and archives hold every note.`,
        )
      if (out === undefined) return void process.stdout.write(bytes)
      await writeFile(out, bytes).catch((cause: Error) => {
        const remedy = 'Choose another place with --out.'
        throw new InkwardenError('bad_file', `${out} cannot be written: ${cause.message}`, { remedy, cause })
      })
    })
}
