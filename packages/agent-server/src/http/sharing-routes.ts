import { ProjectChange, RoleChoice, WorkspaceChange } from '@inkwarden/protocol'
import { Router } from 'express'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { route } from './route.js'

export function sharingRoutes({ accounts: { sharing }, settings }: Services): Router {
  const router = Router()

  route(router, 'PATCH /api/workspaces/:workspace', async ({ userId, params, body }) => {
    await sharing.changeWorkspace(userId, params.workspace, parse(WorkspaceChange, body))
    return {}
  })

  route(router, 'PATCH /api/projects/:project', async ({ userId, params, body }) => {
    await sharing.changeProject(userId, params.project, parse(ProjectChange, body))
    return {}
  })

  route(router, 'GET /api/projects/:project/people', ({ userId, params }) =>
    sharing.people(userId, params.project),
  )

  route(router, 'PUT /api/projects/:project/people/:person', async ({ userId, params, body }) => {
    await sharing.setRole(userId, params.project, params.person, parse(RoleChoice, body).role)
    return {}
  })

  route(router, 'DELETE /api/projects/:project/people/:person', async ({ userId, params }) => {
    await sharing.setRole(userId, params.project, params.person, null)
    return {}
  })

  route(router, 'POST /api/projects/:project/invitations', async ({ userId, params, body, request }) => {
    const code = await sharing.invite(userId, params.project, parse(RoleChoice, body).role)
    const origin = request.headers.origin ?? `${request.protocol}://${request.headers.host}`
    return { url: `${settings.publicUrl ?? origin + request.baseUrl}/join/${code}` }
  })

  return router
}
