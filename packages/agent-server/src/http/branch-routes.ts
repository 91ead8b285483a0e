import { MergeRequest, RewindRequest } from '@inkwarden/protocol'
import { Router } from 'express'
import type { Address } from '../ledger/ledger.js'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { route } from './route.js'

const addressOf = ({ project, branch }: { project: string; branch: string }): Address => ({
  projectId: project,
  branchId: branch,
})

export function branchRoutes({ authority: { branches } }: Services): Router {
  const router = Router()
  route(router, 'GET /api/projects/:project/branches', ({ userId, params }) =>
    branches.list(userId, params.project),
  )
  route(router, 'POST /api/projects/:project/branches/:branch/review', ({ userId, params, body }) =>
    branches.review(userId, addressOf(params), parse(MergeRequest, body)),
  )
  route(router, 'POST /api/projects/:project/branches/:branch/merge', ({ userId, params, body }) =>
    branches.merge(userId, addressOf(params), parse(MergeRequest, body)),
  )
  route(router, 'POST /api/projects/:project/branches/:branch/rewind', ({ userId, params, body }) => {
    const { checkpoint, confirmed } = parse(RewindRequest, body)
    return branches.rewind(userId, addressOf(params), checkpoint, confirmed)
  })
  route(router, 'DELETE /api/projects/:project/branches/:branch', async ({ userId, params }) => {
    await branches.discard(userId, addressOf(params))
    return {}
  })
  return router
}
