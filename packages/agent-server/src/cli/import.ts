import { InkwardenError } from '@inkwarden/protocol/run'
import type { Command } from 'commander'
import type { ProjectSeed } from '../story/seed.js'
import { actingUser, printable, type Operation } from './operation.js'
import { perform } from './perform.js'

interface ImportOptions {
  as: string
  own?: boolean
  ai?: boolean
  json?: boolean
}

export const importProject: Operation<ImportOptions & { seed: ProjectSeed }, string> = {
  name: 'import',
  async run({ as, seed, own = false, ai = false }, { services }) {
    const userId = await actingUser(services, as)
    // The workspace that they own comes first.
    const [workspace] = (await services.accounts.overview(userId)).workspaces
    if (!workspace) {
      const remedy = 'Import as a member of a workspace, then invite them.'
      throw new InkwardenError('forbidden', `${as} is only a guest, with no workspace to import into.`, {
        remedy,
      })
    }
    return services.authority.projects.create(userId, workspace.id, seed, {
      origin: 'import',
      trusted: own,
      ai,
    })
  },
}

export function importCommand(program: Command): void {
  program
    .command('import')
    .description('make a new project from a manuscript')
    .argument('<path>', 'a text or Markdown file, or a folder of them')
    .requiredOption('--as <email>', 'whose workspace it goes into')
    .option('--own', 'vouch for the text: it is your own writing')
    .option('--ai', 'turn AI on for the workspace and the project')
    .option('--json', 'print {projectId, chapters, words}')
    .action(async (path: string, options: ImportOptions, command: Command) => {
      const { readManuscript } = await import('../transfer/index.js')
      const { seed, chapters, words, skipped } = await readManuscript(path)
      for (const name of skipped) console.error(printable(`Left out, as it is not text or Markdown: ${name}`))
      const projectId = await perform(command, importProject, { ...options, seed })
      const size = `${counted(chapters, 'chapter')}, ${counted(words, 'word')}`
      if (options.json) console.log(JSON.stringify({ projectId, chapters, words }))
      else console.log(`Imported “${seed.title}” (${size}) as project ${projectId}`)
    })
}

function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}
