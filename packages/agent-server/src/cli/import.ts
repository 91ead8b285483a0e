import { InkwardenError } from '@inkwarden/protocol/run'
import type { Command } from 'commander'
import { counted } from '../story/counted.js'
import type { WholeProject } from '../story/seed.js'
import { actingUser, printable, type Operation } from './operation.js'
import { pack, unpack, type Parcel } from './parcel.js'
import { perform } from './perform.js'

interface ImportOptions {
  as: string
  own?: boolean
  ai?: boolean
  json?: boolean
}

export const importProject: Operation<ImportOptions & { project: Parcel<WholeProject> }, string> = {
  name: 'import',
  async run({ as, project, own = false, ai = false }, { services, signal }) {
    const userId = await actingUser(services, as)
    // The workspace that they own comes first.
    const [workspace] = (await services.accounts.overview(userId)).workspaces
    if (!workspace) {
      const remedy = 'Import as a member of a workspace, then invite them.'
      throw new InkwardenError('forbidden', `${as} is only a guest, with no workspace to import into.`, {
        remedy,
      })
    }
    const { storeProject } = await import('../authority/planting.js')
    return storeProject(services.database, userId, workspace.id, unpack(project), {
      trusted: own,
      ai,
      signal,
    })
  },
}

export function importCommand(program: Command): void {
  program
    .command('import')
    .description('make a new project from a manuscript')
    .argument('<path>', 'a .docx, text or Markdown file, a folder or zip of them, or an archive')
    .requiredOption('--as <email>', 'whose workspace it goes into')
    .option('--own', 'vouch for the text: it is your own writing')
    .option('--ai', 'turn AI on for the workspace and the project')
    .option('--json', 'print {projectId, chapters, words}')
    .action(async (path: string, options: ImportOptions, command: Command) => {
      const [{ filesAt }, { finish }, { recognise }] = await Promise.all([
        import('../transfer/disk.js'),
        import('../transfer/import.js'),
        import('../transfer/recognise.js'),
      ])
      const found = await recognise(filesAt(path))
      const { project, chapters, words } = finish(found)
      const projectId = await perform(command, importProject, { ...options, project: pack(project) })
      if ('notices' in found) for (const notice of found.notices) console.error(printable(notice))
      const size = `${counted(chapters, 'chapter')}, ${counted(words, 'word')}`
      if (options.json) console.log(JSON.stringify({ projectId, chapters, words }))
      else console.log(`Imported “${project.title}” (${size}) as project ${projectId}`)
    })
}
