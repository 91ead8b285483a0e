import { InlineAnswer, InlineRequest } from '@inkwarden/protocol'
import { Router } from 'express'
import { InlineActions } from '../runs/inline/inline-actions.js'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { streamEvents } from './event-stream.js'
import { route } from './route.js'
import { whileOpen } from './while-open.js'

export function inlineRoutes(services: Services): Router {
  const router = Router()
  const inline = new InlineActions(services)

  route(
    router,
    'POST /api/projects/:project/notes/:note/inline',
    async ({ userId, address, params, body, response }) => {
      const place = { userId, ...address, noteId: params.note }
      const request = parse(InlineRequest, body)
      await streamEvents(response, (report) => inline.write(place, request, whileOpen(response), report))
    },
  )

  route(router, 'POST /api/projects/:project/notes/:note/inline/draft', ({ userId, address, params, body }) =>
    inline.draft({ userId, ...address, noteId: params.note }, parse(InlineAnswer, body)),
  )
  return router
}
