import { InvalidArgumentError, type Command } from 'commander'
import { actingOwner, type Operation } from './operation.js'
import { perform } from './perform.js'

const megabyte = 1_000_000

interface QuotaOptions {
  as: string
  /** In bytes, or null for no limit. Absent: only report. */
  quota?: number | null
}

const megabytes = (bytes: number): string => `${(bytes / megabyte).toLocaleString('en')} MB`

export const storageQuota: Operation<QuotaOptions, string> = {
  name: 'quota',
  async run({ as, quota }, { services }) {
    const { storageUse } = await import('../ledger/storage.js')
    const { workspaces } = services.accounts
    const { userId, workspace } = await actingOwner(services, as)
    if (quota !== undefined) await workspaces.setQuota(workspace.id, quota)
    const limit = (await workspaces.get(userId, workspace.id)).storageQuota
    const { versions, assets } = await storageUse(services.database.sql, workspace.id)
    return `${megabytes(versions + assets)} used${limit === null ? ', no quota' : ` of ${megabytes(limit)}`}`
  },
}

function readQuota(given: string): Pick<QuotaOptions, 'quota'> {
  if (given === 'none') return { quota: null }
  if (/^\d{1,9}(\.\d+)?$/.test(given)) return { quota: Math.round(Number(given) * megabyte) }
  throw new InvalidArgumentError('Give a number of megabytes, such as 500, or “none”.')
}

export function quotaCommand(program: Command): void {
  const group = program
    .command('quota')
    .description('manage how much a workspace may store in versions and pictures')
  const owner = ['--as <email>', 'the owner of the workspace'] as const
  group
    .command('set')
    .description('limit a workspace’s storage')
    .argument('<megabytes>', 'a number, or “none”', readQuota)
    .requiredOption(...owner)
    .action(async (limit: Pick<QuotaOptions, 'quota'>, options: QuotaOptions, command: Command) => {
      console.log(await perform(command, storageQuota, { ...options, ...limit }))
    })
  group
    .command('show')
    .description('print what a workspace stores, and its quota')
    .requiredOption(...owner)
    .action(async (options: QuotaOptions, command: Command) => {
      console.log(await perform(command, storageQuota, options))
    })
}
