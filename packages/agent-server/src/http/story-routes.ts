import { CommandRequest, limits, Titled } from '@inkwarden/protocol'
import { Router } from 'express'
import { z } from 'zod'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { route } from './route.js'

export const After = z.object({
  after: z.coerce
    .number()
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(0),
})
const Search = z.object({
  q: z.string().max(1_000),
  limit: z.coerce.number().int().min(1).default(limits.searchHitsMost),
})

export function storyRoutes({ authority, rates }: Services): Router {
  const router = Router()
  const { projects, cards, versions, undo } = authority

  route(router, 'POST /api/workspaces/:workspace/projects', async ({ userId, params, body }) => {
    const seed = { ...parse(Titled, body), notes: [] }
    return {
      projectId: await projects.create(userId, params.workspace, seed, { origin: 'person', trusted: true }),
    }
  })
  route(router, 'POST /api/workspaces/:workspace/samples/branching', async ({ userId, params }) => {
    const { branchingSample } = await import('../transfer/branching-sample.js')
    const creation = { origin: 'person', trusted: true } as const
    return { projectId: await projects.create(userId, params.workspace, branchingSample(), creation) }
  })
  route(router, 'GET /api/projects/:project', ({ userId, address }) =>
    projects.state(userId, address.projectId, address.branchId),
  )
  route(router, 'GET /api/projects/:project/changes', ({ userId, address, query }) =>
    projects.changes(userId, address, parse(After, query).after),
  )
  route(router, 'POST /api/projects/:project/commands', ({ userId, address, body }) => {
    const { commands, key } = parse(CommandRequest, body)
    return cards.send(userId, address, commands, key)
  })
  route(router, 'GET /api/projects/:project/search', async ({ userId, address, query }) => {
    const reading = await projects.at(userId, address)
    const { q, limit } = parse(Search, query)
    return reading.search(q, { offset: 0, limit })
  })

  route(router, 'GET /api/projects/:project/notes/:note/versions', ({ userId, address, params }) =>
    versions.list(userId, address, params.note),
  )
  route(router, 'POST /api/projects/:project/notes/:note/versions', ({ userId, address, params, body }) =>
    versions.name(userId, address, params.note, parse(Titled, body).title),
  )
  route(router, 'GET /api/projects/:project/versions/:version', ({ userId, address, params }) =>
    versions.get(userId, address, params.version),
  )
  route(router, 'DELETE /api/projects/:project/versions/:version', async ({ userId, address, params }) => {
    await versions.remove(userId, address, params.version)
    return {}
  })

  for (const direction of ['undo', 'redo'] as const) {
    route(router, `POST /api/cards/:card/${direction}`, async ({ userId, params }) => {
      await rates.consume('undo', userId)
      return undo.card(userId, params.card, direction)
    })
  }
  return router
}
