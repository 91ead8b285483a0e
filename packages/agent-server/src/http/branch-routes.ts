import { MergeRequest, RewindRequest } from '@inkwarden/protocol'
import { Router } from 'express'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { route } from './route.js'

export function branchRoutes({ authority: { branches } }: Services): Router {
  const router = Router()
  route(router, 'GET /api/projects/:project/branches', ({ userId, params }) =>
    branches.list(userId, params.project),
  )
  route(router, 'POST /api/projects/:project/branches/:branch/review', ({ userId, address, body }) =>
    branches.review(userId, address, parse(MergeRequest, body)),
  )
  route(router, 'POST /api/projects/:project/branches/:branch/merge', ({ userId, address, body }) =>
    branches.merge(userId, address, parse(MergeRequest, body)),
  )
  route(router, 'POST /api/projects/:project/branches/:branch/rewind', ({ userId, address, body }) => {
    const { checkpoint, confirmed } = parse(RewindRequest, body)
    return branches.rewind(userId, address, checkpoint, confirmed)
  })
  route(router, 'DELETE /api/projects/:project/branches/:branch', async ({ userId, address }) => {
    await branches.discard(userId, address)
    return {}
  })
  return router
}
