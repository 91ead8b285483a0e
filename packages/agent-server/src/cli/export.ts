import { fstatSync, writeFileSync } from 'node:fs'
import type { ExportFormat } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { Option, type Command } from 'commander'
import { unwritable, writeWhole } from '../db/disk.js'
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
      const [project, { leftOutOf, writeExport }] = await Promise.all([
        perform(command, exportProject, { as, projectId, format }).then(unpack),
        import('../transfer/export.js'),
      ])
      const bytes = await writeExport(project, format)
      const leftOut = leftOutOf(project, format).length
      if (leftOut > 0)
        console.error(
          `Left out: ${counted(leftOut, 'note')} outside the manuscript. Markdown and archives hold every note.`,
        )
      if (out === undefined) writeOut(bytes)
      else await writeWhole(out, bytes)
    })
}

/** Redirected to a file, `process.stdout` takes a write that a full disk cut short for a whole one. */
function writeOut(bytes: Uint8Array): void {
  const { fd } = process.stdout
  if (!fstatSync(fd).isFile()) return void process.stdout.write(bytes)
  try {
    writeFileSync(fd, bytes)
  } catch (cause) {
    throw unwritable('The export', cause as Error)
  }
}
