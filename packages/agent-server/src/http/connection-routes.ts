import { ConsentAnswer, NewConnection, type ConnectionAddress } from '@inkwarden/protocol'
import { Router } from 'express'
import { z } from 'zod'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { baseUrl, isLocal } from './origins.js'
import { route } from './route.js'

export const ConsentQuery = ConsentAnswer.pick({ request: true })
const InboxQuery = z.object({ runs: z.coerce.number().int().min(1).max(1_000).default(20) })

export function connectionRoutes(services: Services, bridge: ConnectionAddress['bridge']): Router {
  const { accounts, oauth, inbox, settings } = services
  const router = Router()
  route(router, 'GET /api/connections', async ({ userId, request }) => ({
    url: baseUrl(request, settings.publicUrl),
    // These paths mean nothing on another machine, and are none of its business.
    bridge: isLocal(request, undefined) ? bridge : undefined,
    connections: await accounts.connections.list(userId, (await accounts.overview(userId)).projects),
  }))
  route(router, 'POST /api/connections', ({ userId, body }) =>
    accounts.connections.create(userId, parse(NewConnection, body)),
  )
  route(router, 'DELETE /api/connections/:connection', async ({ userId, params }) => {
    await accounts.connections.revoke(userId, params.connection)
    return {}
  })

  route(router, 'GET /api/consent', ({ query }) => oauth.consent.describe(parse(ConsentQuery, query).request))
  route(router, 'POST /api/consent', async ({ userId, body }) => {
    const { request, allow } = parse(ConsentAnswer, body)
    return { redirect: await oauth.consent.answer(userId, request, allow) }
  })

  route(router, 'GET /api/projects/:project/inbox', ({ userId, params, query }) =>
    inbox.get(userId, params.project, parse(InboxQuery, query).runs),
  )
  route(router, 'GET /api/projects/:project/inbox/count', ({ userId, params }) =>
    inbox.count(userId, params.project),
  )
  route(router, 'POST /api/projects/:project/connections/:connection/reset', async ({ userId, params }) => {
    await inbox.reset(userId, params.project, params.connection)
    return {}
  })
  return router
}
