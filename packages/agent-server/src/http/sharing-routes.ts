import { MemberChoice, ProjectChange, RoleChoice, WorkspaceChange } from '@inkwarden/protocol'
import { Router } from 'express'
import { storageUse } from '../ledger/storage.js'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { route } from './route.js'

export function sharingRoutes({ accounts: { sharing, workspaces }, database, settings }: Services): Router {
  const router = Router()

  route(router, 'GET /api/workspaces/:workspace', async ({ userId, params }) => ({
    ...(await workspaces.get(userId, params.workspace)),
    storage: await storageUse(database.sql, params.workspace),
  }))

  route(router, 'PUT /api/workspaces/:workspace/members/:person', async ({ userId, params, body }) => {
    await workspaces.setRole(userId, params.workspace, params.person, parse(MemberChoice, body).role)
    return {}
  })

  route(router, 'DELETE /api/workspaces/:workspace/members/:person', async ({ userId, params }) => {
    await workspaces.setRole(userId, params.workspace, params.person, null)
    return {}
  })

  route(router, 'PATCH /api/workspaces/:workspace', async ({ userId, params, body }) => {
    await workspaces.change(userId, params.workspace, parse(WorkspaceChange, body))
    return {}
  })

  route(router, 'PATCH /api/projects/:project', async ({ userId, params, body }) => {
    await sharing.changeProject(userId, params.project, parse(ProjectChange, body))
    return {}
  })

  route(router, 'DELETE /api/projects/:project', async ({ userId, params }) => {
    await sharing.deleteProject(userId, params.project)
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

  route(router, 'GET /api/projects/:project/invitations', ({ userId, params }) =>
    sharing.invitations(userId, params.project),
  )

  route(router, 'DELETE /api/projects/:project/invitations/:invitation', async ({ userId, params }) => {
    await sharing.revoke(userId, params.project, params.invitation)
    return {}
  })

  return router
}
