import { randomUUID } from 'node:crypto'
import { mainBranch } from '@inkwarden/protocol'
import { addSteps, storeJob } from '../ledger/jobs.js'
import { counted } from '../story/counted.js'
import { wholeExposureOf } from './exposure.js'
import type { Handlers } from './handler.js'
import { wholeProject } from './targets.js'

export const jobCommand: Handlers<'job.plan'> = {
  'job.plan': {
    target: () => wholeProject,
    execute({ draft, author, run }, { title, steps }) {
      draft.onWrite(async () => {
        const { sql } = draft
        const { id } = await storeJob(sql, {
          id: randomUUID(),
          projectId: draft.base.branch.projectId,
          branchId: mainBranch,
          userId: author.id,
          kind: 'job',
          title,
          request: (run?.request as { message?: string } | undefined)?.message ?? '',
          mode: run?.mode ?? 'suggest',
          state: 'planned',
          exposure: await wholeExposureOf(sql, run?.chatId ?? null, run?.progress.elsewhere),
        })
        await addSteps(
          sql,
          id,
          steps.map((instruction) => ({ kind: 'work', title: '', instruction })),
        )
      })
      const preview = {
        summary: `Plan the job “${title}”`,
        impact: [
          `${counted(steps.length, 'step')}, which wait for the writer to start the job in the chat panel`,
        ],
      }
      return { preview, done: [], outsideLedger: true }
    },
  },
}
