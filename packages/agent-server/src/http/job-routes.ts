import { DeskMessage, TabModel } from '@inkwarden/protocol'
import { Router } from 'express'
import { z } from 'zod'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { route } from './route.js'

const OneStep = z.object({ step: z.string().optional() })

export function jobRoutes({ jobs }: Services): Router {
  const router = Router()
  route(router, 'GET /api/projects/:project/jobs', ({ userId, params }) => jobs.list(userId, params.project))
  route(router, 'POST /api/projects/:project/desks', ({ userId, params, body }) =>
    jobs.openDesk(userId, params.project, parse(DeskMessage, body)),
  )
  route(router, 'GET /api/jobs/:job', ({ userId, params }) => jobs.get(userId, params.job))
  route(router, 'GET /api/jobs/:job/cards', ({ userId, params, query }) =>
    jobs.cards(userId, params.job, parse(OneStep, query).step),
  )
  route(router, 'POST /api/jobs/:job/messages', ({ userId, params, body }) =>
    jobs.tell(userId, params.job, parse(DeskMessage, body)),
  )
  route(router, 'POST /api/jobs/:job/start', ({ userId, params }) => jobs.start(userId, params.job))
  route(router, 'POST /api/jobs/:job/pause', ({ userId, params }) => jobs.pause(userId, params.job))
  route(router, 'POST /api/jobs/:job/stop', ({ userId, params }) => jobs.stop(userId, params.job))
  route(router, 'POST /api/jobs/:job/next', ({ userId, params, body }) =>
    jobs.next(userId, params.job, parse(TabModel, body)),
  )
  route(router, 'POST /api/jobs/:job/undo', ({ userId, params }) => jobs.reverse(userId, params.job, 'undo'))
  route(router, 'POST /api/jobs/:job/redo', ({ userId, params }) => jobs.reverse(userId, params.job, 'redo'))
  route(router, 'DELETE /api/jobs/:job', async ({ userId, params }) => {
    await jobs.remove(userId, params.job)
    return {}
  })
  return router
}
