import {
  ImagePrompt,
  ImageRequest,
  ImageSettingsInput,
  PromptAnswer,
  PromptRequest,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { Router } from 'express'
import { z } from 'zod'
import { correctOwnUsage } from '../models/credits.js'
import { requireAi } from '../models/standing.js'
import { Generations } from '../runs/images/generations.js'
import { imagePrompt, promptFrom } from '../runs/images/image-prompt.js'
import { InlineActions } from '../runs/inline/inline-actions.js'
import type { Services } from '../services.js'
import { checkId, parse } from '../story/parse.js'
import { streamEvents } from './event-stream.js'
import { fileBody } from './file-body.js'
import { addressOf, route, signedIn } from './route.js'
import { whileOpen } from './while-open.js'

const InProject = z.object({ project: z.string().optional() })
const HandedIn = z.object({ prompt: ImagePrompt, file: z.instanceof(Blob, { error: 'must be a file' }) })

export function imageRoutes(services: Services): Router {
  const router = Router()
  const { database, models, rates } = services
  const inline = new InlineActions(services)
  const generations = new Generations(services)

  route(router, 'GET /api/image-model', async ({ userId, query }) => {
    const { project } = parse(InProject, query)
    await requireAi(database.sql, userId, project)
    return models.images.overview(userId, project)
  })

  route(router, 'PUT /api/image-model', async ({ userId, body }) => {
    await requireAi(database.sql, userId)
    await rates.consume('settings', userId)
    return { choice: await models.images.save(userId, parse(ImageSettingsInput, body)) }
  })

  route(router, 'DELETE /api/image-model', async ({ userId }) => {
    await requireAi(database.sql, userId)
    await models.images.own.remove(userId)
    return {}
  })

  route(
    router,
    'POST /api/projects/:project/notes/:note/image-prompt',
    ({ userId, address, params, body, response }) => {
      const place = { userId, ...address, noteId: params.note }
      const question = { ...parse(PromptRequest, body), build: imagePrompt }
      return streamEvents(response, (report) => inline.ask(place, question, whileOpen(response), report))
    },
  )

  route(
    router,
    'POST /api/projects/:project/notes/:note/image-prompt/draft',
    async ({ userId, params, body }) => {
      const { text, used } = parse(PromptAnswer, body)
      await requireAi(database.sql, userId, params.project)
      if (used) await correctOwnUsage(database.sql, userId, used)
      return { prompt: promptFrom(text) }
    },
  )

  route(
    router,
    'POST /api/projects/:project/notes/:note/tries',
    ({ userId, address, params, body, response }) => {
      const place = { userId, ...address, noteId: params.note }
      const request = parse(ImageRequest, body)
      return streamEvents(response, (report) =>
        generations.generate(place, request, whileOpen(response), report),
      )
    },
  )

  router.put('/api/projects/:project/notes/:note/tries/:call', async (request, response) => {
    const place = {
      userId: signedIn(response.locals.userId),
      ...addressOf(request),
      noteId: request.params.note,
    }
    const added = await generations.handIn(place, checkId(request.params.call, 'generation'), async () => {
      const body = await fileBody(request, response, ['image'], 'multipart/form-data')
      const headers = { 'content-type': request.get('content-type') ?? '' }
      const form = await new Response(body, { headers }).formData().catch(() => {
        throw new InkwardenError('bad_request', 'The form cannot be read.')
      })
      const { prompt, file } = parse(HandedIn, Object.fromEntries(form))
      return { prompt, data: new Uint8Array(await file.arrayBuffer()) }
    })
    response.json(added)
  })

  return router
}
