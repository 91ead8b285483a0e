import { Router } from 'express'
import type { Services } from '../services.js'
import { route } from './route.js'

export function bibleRoutes({ bibles }: Services): Router {
  const router = Router()
  route(router, 'GET /api/projects/:project/bible', ({ userId, params }) =>
    bibles.plan(userId, params.project),
  )
  route(router, 'POST /api/projects/:project/bible', ({ userId, params }) =>
    bibles.start(userId, params.project),
  )
  route(router, 'GET /api/jobs/:job/estimate', ({ userId, params }) => bibles.timeLeft(userId, params.job))
  return router
}
