import type { Course } from './course.js'
import { earlierTries, enclosed, fitted, shortened, summariesOf } from './ledger-notes.js'

/** Shares of the model's context. */
const share = { request: 0.05, plan: 0.12 }

/** The steps that the agent planned and the writer started, in order, on main. */
export const longJob: Course = {
  next: ({ steps }) => steps.find(({ state }) => state !== 'done'),

  prepare(preparing) {
    const { job, steps, step, cards, contextTokens } = preparing
    return {
      mode: job.mode,
      message: step.instruction ?? '',
      async context(marker) {
        const made = await cards()
        const lines = steps.map((each, index) => {
          const standing = each === step ? 'NOW' : each.state === 'done' ? 'done' : 'later'
          const did = each.state === 'done' ? summariesOf(made.get(each.id)).join('; ') : ''
          return `${index + 1}. (${standing}) ${did || each.instruction}`
        })
        const text = [
          `“${job.title}”. ${shortened(job.request, contextTokens * share.request)}`,
          fitted(lines, contextTokens * share.plan),
          'Do only the step marked NOW. You cannot trash notes or change canon here: say what you would have done.',
        ]
        return [
          await enclosed(marker, 'The job', text.join('\n')),
          ...(await earlierTries(preparing, marker)),
        ]
      },
    }
  },
}
