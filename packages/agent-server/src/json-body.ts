import { InkwardenError } from '@inkwarden/protocol/run'
import { json, type RequestHandler } from 'express'
import { checkJsonSize } from './story/json-size.js'

/** Reads a JSON body of at most `limit`, such as `8mb`, once it is decompressed. */
export const jsonBody = (limit: string): RequestHandler =>
  json({
    limit,
    verify(_request, _response, bytes, encoding) {
      if (encoding !== 'utf-8') throw new InkwardenError('bad_request', 'JSON must be sent as UTF-8.')
      checkJsonSize(bytes)
    },
  })
