import { CardAnswer, mainBranch, RunRequest, type Empty } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { Router } from 'express'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { route } from './route.js'
import { After } from './story-routes.js'

const nothing = (): Empty => ({})

export function runRoutes({ chats, runs }: Services): Router {
  const router = Router()
  route(router, 'GET /api/projects/:project/chats', ({ userId, params }) =>
    chats.list(userId, params.project),
  )
  route(router, 'GET /api/chats/:chat', ({ userId, params }) => chats.get(userId, params.chat))
  route(router, 'GET /api/chats/:chat/exposure', ({ userId, params }) => chats.exposure(userId, params.chat))
  route(router, 'DELETE /api/chats/:chat', ({ userId, params }) =>
    chats.remove(userId, params.chat).then(nothing),
  )

  route(router, 'POST /api/projects/:project/runs', ({ userId, address, body }) => {
    if (address.branchId === mainBranch) return runs.start(userId, address.projectId, parse(RunRequest, body))
    throw new InkwardenError('bad_request', 'A chat works on main, not on a branch.', {
      remedy: 'Go back to main, or tell the desk session that has this branch.',
    })
  })
  route(router, 'GET /api/runs/:run', ({ userId, params, query }) =>
    runs.get(userId, params.run, parse(After, query).after),
  )
  route(router, 'GET /api/runs/:run/sent', ({ userId, params }) => runs.sent(userId, params.run))
  route(router, 'POST /api/runs/:run/resume', ({ userId, params }) => runs.resume(userId, params.run))
  route(router, 'POST /api/runs/:run/stop', ({ userId, params }) =>
    runs.stop(userId, params.run).then(nothing),
  )
  route(router, 'POST /api/runs/:run/interrupt', ({ userId, params }) =>
    runs.interrupt(userId, params.run).then(nothing),
  )
  route(router, 'POST /api/runs/:run/undo', ({ userId, params }) => runs.reverse(userId, params.run, 'undo'))
  route(router, 'POST /api/runs/:run/redo', ({ userId, params }) => runs.reverse(userId, params.run, 'redo'))
  route(router, 'POST /api/cards/:card/answer', ({ userId, params, body }) =>
    runs.answer(userId, params.card, parse(CardAnswer, body).allow),
  )
  return router
}
