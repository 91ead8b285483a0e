import { mainBranch, type Route, type RouteParams, type Routes } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Request, RequestHandler, Response, Router } from 'express'
import { z } from 'zod'
import type { Address } from '../ledger/ledger.js'
import { parse } from '../story/parse.js'
import { jsonBody } from '../json-body.js'

/** One request to a route. `query` and `body` are as they were sent: parse them. */
export interface Call<Name extends Route, UserId = string> {
  userId: UserId
  params: RouteParams<Name>
  /** The project, and the branch of it that is meant. */
  address: RouteParams<Name> extends { project: string } ? Address : unknown
  query: unknown
  body: unknown
  request: Request
  response: Response
}

type Handler<Name extends Route, UserId> = (call: Call<Name, UserId>) => Promise<Routes[Name]['reply']>

const Branched = z.object({
  branch: z
    .string()
    .regex(/^[\w-]{1,64}$/, 'is not the id of a branch')
    .default(mainBranch),
})

/** A request's `:project`, and its `:branch` or `?branch=`. Without either, main. The authority says who may. */
export function addressOf({ params, query }: Pick<Request, 'params' | 'query'>): Address {
  const { branch } = parse(Branched, { branch: params.branch ?? query.branch })
  return { projectId: String(params.project), branchId: branch }
}

const requireSignIn: RequestHandler = (_request, response, next) => {
  signedIn(response.locals.userId)
  next()
}

/** Any page can send a form or plain text without a preflight, but not JSON. */
const requireJson: RequestHandler = (request, _response, next) => {
  if (request.is('json') !== false || request.headers['content-length'] === '0') return next()
  throw new InkwardenError('bad_request', 'The body must be JSON, sent with Content-Type: application/json.')
}

/** Serves one of `Routes` to signed-in people. What the handler returns is sent as JSON. */
export function route<Name extends Route>(router: Router, name: Name, handler: Handler<Name, string>): void {
  serve(router, name, [requireSignIn, requireJson, jsonBody('8mb')], handler)
}

/** Like `route`, but also for people who are not signed in, and so with a small body. */
export function openRoute<Name extends Route>(
  router: Router,
  name: Name,
  handler: Handler<Name, string | undefined>,
): void {
  serve(router, name, [requireJson, jsonBody('16kb')], handler)
}

export function signedIn(userId: string | undefined): string {
  if (userId) return userId
  throw new InkwardenError('unauthenticated', 'You are not signed in.', {
    remedy: 'Sign in, then try again.',
  })
}

function serve<Name extends Route, UserId>(
  router: Router,
  name: Name,
  before: RequestHandler[],
  handler: Handler<Name, UserId>,
): void {
  const [method, path] = name.split(' ') as [string, string]
  const verb = method.toLowerCase() as 'get' | 'post' | 'put' | 'patch' | 'delete'
  router[verb](path, ...before, async (request, response) => {
    const reply = await handler({
      userId: response.locals.userId as UserId,
      params: request.params as RouteParams<Name>,
      address: ('project' in request.params && addressOf(request)) as Call<Name>['address'],
      query: request.query,
      body: request.body ?? {},
      request,
      response,
    })
    if (!response.headersSent) response.json(reply)
  })
}
