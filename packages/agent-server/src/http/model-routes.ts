import { defaultBaseUrls, guidanceFor, listModels, testModel } from '@inkwarden/agent-client'
import { ModelAddress, ModelEndpointInput, ModelSettingsInput, type LocalServer } from '@inkwarden/protocol'
import { Router } from 'express'
import { z } from 'zod'
import { requireAi } from '../models/standing.js'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { route } from './route.js'
import { whileOpen } from './while-open.js'

const InProject = z.object({ project: z.string().optional() })
const UsagePage = InProject.extend({ before: z.coerce.number().int().positive().optional() })
const AddressQuery = z.object({ url: ModelAddress })

export function modelRoutes({ database, settings, models, rates }: Services): Router {
  const router = Router()
  const { sql } = database
  const localServers: LocalServer[] = [
    { name: 'Ollama', provider: 'ollama', baseUrl: settings.ai.ollamaUrl ?? defaultBaseUrls.ollama },
    {
      name: 'LM Studio',
      provider: 'compatible',
      baseUrl: settings.ai.lmStudioUrl ?? defaultBaseUrls.compatible,
    },
  ]

  async function admit(userId: string, kind: 'test' | 'settings' | 'model-lookup'): Promise<void> {
    await requireAi(sql, userId)
    await rates.consume(kind, userId)
  }

  route(router, 'GET /api/model', async ({ userId, query }) => {
    const { project } = parse(InProject, query)
    await requireAi(sql, userId, project)
    const choice = await models.choice(userId, project)
    return { choice, fallback: await models.fallback(userId, project), personId: userId, localServers }
  })

  route(router, 'PUT /api/model', async ({ userId, body }) => {
    await admit(userId, 'settings')
    return { choice: await models.own.save(userId, parse(ModelSettingsInput, body)) }
  })

  route(router, 'DELETE /api/model', async ({ userId }) => {
    await requireAi(sql, userId)
    await models.own.remove(userId)
    return {}
  })

  route(router, 'GET /api/model/usage', async ({ userId, query }) => {
    const { project, before } = parse(UsagePage, query)
    await requireAi(sql, userId, project)
    return models.history(userId, project, before)
  })

  route(router, 'GET /api/model/caller', async ({ userId, query }) => {
    await admit(userId, 'model-lookup')
    return { calledBy: await models.own.caller(parse(AddressQuery, query).url) }
  })

  route(router, 'POST /api/model/list', async ({ userId, body, response }) => {
    const signal = whileOpen(response)
    await admit(userId, 'model-lookup')
    const endpoint = await models.endpoint(userId, parse(ModelEndpointInput, body))
    return { models: (await listModels(endpoint, signal)).map(({ id }) => id) }
  })

  route(router, 'POST /api/model/guidance', async ({ userId, body, response }) => {
    const signal = whileOpen(response)
    await admit(userId, 'model-lookup')
    return {
      guided: await guidanceFor(await models.endpoint(userId, parse(ModelSettingsInput, body)), signal),
    }
  })

  route(router, 'POST /api/model/test', async ({ userId, body, response }) => {
    const signal = whileOpen(response)
    await admit(userId, 'test')
    return testModel(await models.endpoint(userId, parse(ModelSettingsInput, body)), signal)
  })

  return router
}
