import { promisify } from 'node:util'
import { pictureBytes } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { raw, Router } from 'express'
import { z } from 'zod'
import { pictureTooLarge } from '../ledger/assets.js'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { addressOf, route, signedIn } from './route.js'

const Upload = z.object({ name: z.string().default('') })
const readBody = promisify(raw({ limit: pictureBytes, inflate: false }))

export function assetRoutes({ authority: { assets } }: Services): Router {
  const router = Router()

  router.put('/api/projects/:project/notes/:note/image', async (request, response) => {
    const userId = signedIn(response.locals.userId)
    const card = await assets.setImage(
      userId,
      { ...addressOf(request), noteId: request.params.note },
      parse(Upload, request.query).name,
      async () => {
        await readBody(request, response).catch((error: { type?: string }) => {
          throw error.type === 'entity.too.large' ? pictureTooLarge() : error
        })
        if (Buffer.isBuffer(request.body)) return request.body
        throw new InkwardenError(
          'bad_request',
          'The body must be the file, sent as application/octet-stream.',
        )
      },
    )
    response.json(card)
  })

  route(
    router,
    'GET /api/projects/:project/assets/:asset',
    async ({ userId, address, params, request, response }) => {
      const { hash, load } = await assets.find(userId, address, params.asset)
      response.set({
        // A browser may keep it, but must ask each time, since access can end.
        'Cache-Control': 'private, no-cache',
        ETag: `"${hash}"`,
        // Opened by its address, it is saved; and were it ever shown, nothing in it could run.
        'Content-Disposition': 'attachment',
        'Content-Security-Policy': "default-src 'none'; frame-ancestors 'none'; sandbox",
      })
      if (request.fresh) return void response.status(304).end()
      const { mediaType, data } = await load()
      response.type(mediaType).send(Buffer.from(data))
    },
  )

  return router
}
