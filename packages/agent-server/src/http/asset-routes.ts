import { recordFields } from '@inkwarden/protocol'
import { Router, type Request, type Response } from 'express'
import { z } from 'zod'
import type { AssetFile } from '../authority/assets.js'
import { assetKinds } from '../ledger/asset-types.js'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { fileBody } from './file-body.js'
import { addressOf, route, signedIn } from './route.js'

const Upload = z.object({ name: z.string().default(''), kind: recordFields.asset.shape.kind.optional() })

export function assetRoutes({ authority: { assets } }: Services): Router {
  const router = Router()

  router.put('/api/projects/:project/notes/:note/image', async (request, response) => {
    const { card } = await assets.add(signedIn(response.locals.userId), addressOf(request), {
      kinds: ['image'],
      fields: { name: parse(Upload, request.query).name },
      imageOf: request.params.note,
      read: () => fileBody(request, response, ['image']),
    })
    response.json(card)
  })

  router.post('/api/projects/:project/assets', async (request, response) => {
    const userId = signedIn(response.locals.userId)
    const { name, kind } = parse(Upload, request.query)
    const kinds = kind ? [kind] : assetKinds
    const read = () => fileBody(request, response, kinds)
    response.json(
      await assets.add(userId, addressOf(request), { kinds, fields: { name, library: true }, read }),
    )
  })

  route(
    router,
    'GET /api/projects/:project/assets/:asset',
    async ({ userId, address, params, request, response }) =>
      serveFile(await assets.find(userId, address, params.asset), request, response),
  )

  return router
}

async function serveFile(file: AssetFile, request: Request, response: Response): Promise<void> {
  const tag = `"${file.hash}"`
  response.set({
    'Accept-Ranges': 'bytes',
    // A browser may keep it, but must ask each time, since access can end.
    'Cache-Control': 'private, no-cache',
    ETag: tag,
    // Opened by its address, it is saved; and were it ever shown, nothing in it could run.
    'Content-Disposition': 'attachment',
    'Content-Security-Policy': "default-src 'none'; frame-ancestors 'none'; sandbox",
  })
  if (request.fresh) return void response.status(304).end()

  // A player seeks by asking for one range. Several, a malformed one or one of older bytes get the whole file.
  const asksForPart = request.get('Range')?.startsWith('bytes=') && (request.get('If-Range') ?? tag) === tag
  const ranges = asksForPart ? request.range(file.bytes, { combine: true }) : undefined
  if (ranges === -1) return void response.status(416).set('Content-Range', `bytes */${file.bytes}`).end()
  const part = Array.isArray(ranges) && ranges.length === 1 ? ranges[0] : undefined
  const data = await file.load(part ?? { start: 0, end: file.bytes - 1 })
  if (part) response.status(206).set('Content-Range', `bytes ${part.start}-${part.end}/${file.bytes}`)
  response.type(file.mediaType).send(Buffer.from(data))
}
