import { InlineAnswer, InlineRequest } from '@inkwarden/protocol'
import { Router } from 'express'
import { InlineActions } from '../runs/inline/inline-actions.js'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { route } from './route.js'
import { whileOpen } from './while-open.js'

/** Asks a proxy to pass each event on as it comes. */
const streamHeaders = { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' }

export function inlineRoutes(services: Services): Router {
  const router = Router()
  const inline = new InlineActions(services)

  route(
    router,
    'POST /api/projects/:project/notes/:note/inline',
    async ({ userId, address, params, body, response }) => {
      const place = { userId, ...address, noteId: params.note }
      await inline.write(place, parse(InlineRequest, body), whileOpen(response), (event) => {
        if (!response.headersSent) response.writeHead(200, streamHeaders)
        response.write(`data: ${JSON.stringify(event)}\n\n`)
      })
      response.end()
    },
  )

  route(router, 'POST /api/projects/:project/notes/:note/inline/draft', ({ userId, address, params, body }) =>
    inline.draft({ userId, ...address, noteId: params.note }, parse(InlineAnswer, body)),
  )
  return router
}
