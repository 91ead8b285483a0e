import { Label, limits } from '@inkwarden/protocol'
import { z } from 'zod'
import { defineTool } from './tool.js'

export const planJob = defineTool({
  name: 'plan_job',
  description:
    'For a request too big for one answer: save a plan for the writer to start, and do none of it.',
  input: z.object({
    title: Label,
    steps: z
      .array(z.string().trim().min(1).max(limits.synopsis))
      .min(1)
      .max(limits.jobSteps)
      .describe('Each a full order, such as one scene to write'),
  }),
  write: ({ title, steps }) => [{ type: 'job.plan', title, steps }],
})
