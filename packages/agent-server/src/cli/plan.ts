import { Argument, type Command } from 'commander'
import { actingOwner, type Operation } from './operation.js'
import { perform } from './perform.js'

const plans = ['free', 'pro'] as const
type Plan = (typeof plans)[number]

interface PlanOptions {
  as: string
  /** Absent: only report. */
  plan?: Plan
}

export const workspacePlan: Operation<PlanOptions, string> = {
  name: 'plan',
  async run({ as, plan }, { services, print }) {
    const { creditsOf, dayOfReturn } = await import('../models/credits.js')
    const { setPlan } = await import('../models/standing.js')
    const { sql } = services.database
    const { workspace } = await actingOwner(services, as)
    if (plan) await setPlan(sql, workspace.id, plan)
    if (!services.settings.ai.plans)
      print('stderr', 'Plans apply only while the server runs with AI_PLANS=true.\n')
    if ((plan ?? workspace.plan) === 'free') return 'free'
    const credits = await creditsOf(sql, workspace.id)
    return `pro: ${credits.left} of ${credits.allowance} credits left until ${dayOfReturn(credits)}`
  },
}

export function planCommand(program: Command): void {
  const group = program.command('plan').description('manage the plans that give workspaces credits')
  const owner = ['--as <email>', 'the owner of the workspace'] as const
  group
    .command('set')
    .description('put a workspace on a plan')
    .addArgument(new Argument('<plan>').choices(plans))
    .requiredOption(...owner)
    .action(async (plan: Plan, options: PlanOptions, command: Command) => {
      console.log(await perform(command, workspacePlan, { ...options, plan }))
    })
  group
    .command('show')
    .description('print a workspace’s plan and the credits that it has left')
    .requiredOption(...owner)
    .action(async (options: PlanOptions, command: Command) => {
      console.log(await perform(command, workspacePlan, options))
    })
}
