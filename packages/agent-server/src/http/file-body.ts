import { promisify } from 'node:util'
import type { AssetKind } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { raw, type Request, type Response } from 'express'
import { assetTooLarge, mostBytes } from '../ledger/asset-types.js'

/** Room for a form's boundaries and its other fields. */
const formBytes = 20_000

/** The body of a request that carries one asset. Reading stops at the limit for its kinds. */
export async function fileBody(
  request: Request,
  response: Response,
  kinds: readonly AssetKind[],
  type: 'application/octet-stream' | 'multipart/form-data' = 'application/octet-stream',
): Promise<Buffer<ArrayBuffer>> {
  const read = promisify(raw({ type, limit: mostBytes(kinds) + formBytes, inflate: false }))
  await read(request, response).catch((error: { type?: string }) => {
    throw error.type === 'entity.too.large' ? assetTooLarge(kinds) : error
  })
  if (Buffer.isBuffer(request.body)) return request.body as Buffer<ArrayBuffer>
  throw new InkwardenError('bad_request', `The body must hold the file, sent as ${type}.`)
}
