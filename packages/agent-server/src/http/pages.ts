import { join, resolve } from 'node:path'
import { Router, static as files } from 'express'
import { policies } from './security-headers.js'

/** Serves the built app. It routes in the browser, so every page is its index.html. */
export function pages(directory: string): Router {
  const root = resolve(directory)
  const router = Router()
  router.use((_request, response, next) => {
    response.set('Content-Security-Policy', policies.app)
    next()
  })
  // These names hold a hash of the contents.
  router.use('/_app/immutable', files(join(root, '_app/immutable'), { immutable: true, maxAge: '1y' }))
  router.use(files(root, { index: false, redirect: false }))
  router.get('/{*page}', (request, response, next) => {
    // A script from an earlier build, or a discovery document that we do not have, must be a 404 and not a page.
    if (/^\/(_app|\.well-known)\//.test(request.path) || !request.accepts('html')) return next()
    response.sendFile('index.html', { root, headers: { 'Cache-Control': 'no-cache' } })
  })
  return router
}
