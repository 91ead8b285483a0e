import { errorCatalogue, InkwardenError } from '@inkwarden/protocol/run'
import type { ErrorRequestHandler } from 'express'
import type { Log } from '../log.js'

/** What Express and its body parser throw at a faulty request. */
interface RequestFault extends Error {
  status?: number
  type?: string
  limit?: number
}

/** Answers every failure as `{ error: ErrorBody }`. An unexpected one is logged, and its detail is not sent. */
export function answerErrors(log: Log): ErrorRequestHandler {
  return (thrown: unknown, request, response, _next) => {
    const error = expected(thrown) ?? new InkwardenError('internal', 'The server failed while handling this.')
    if (error.code === 'internal') {
      // The route's pattern is logged, because its address can hold an invitation code or a search.
      log.error({ err: thrown, method: request.method, route: request.route?.path }, 'A request failed')
    }
    response.locals.errorCode = error.code
    if (response.headersSent) return void response.destroy()
    if (error.retryAfter !== undefined) response.set('Retry-After', String(Math.ceil(error.retryAfter)))
    response.status(errorCatalogue[error.code].status).json({ error })
  }
}

function expected(thrown: unknown): InkwardenError | undefined {
  if (thrown instanceof InkwardenError) return thrown
  if (!(thrown instanceof Error)) return undefined
  const { status = 500, type, limit, message } = thrown as RequestFault
  if (status >= 500) return undefined
  if (type === 'entity.too.large') {
    return new InkwardenError('too_large', `The request is larger than ${limit?.toLocaleString('en')} bytes.`)
  }
  if (status === 404) return new InkwardenError('not_found', 'There is nothing at this address.')
  const problem = type === 'entity.parse.failed' ? 'The body is not valid JSON' : 'The request cannot be read'
  return new InkwardenError('bad_request', `${problem}: ${message}.`)
}
