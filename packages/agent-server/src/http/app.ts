import type { ConnectionAddress } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import express, { type Express, type RequestHandler, type Router } from 'express'
import helmet from 'helmet'
import { sql as raw } from 'kysely'
import type { Services } from '../services.js'
import { carriesBearer, type Authenticate } from './authenticate.js'
import type { Cookies } from './cookies.js'
import { answerErrors } from './errors.js'
import { assetRoutes } from './asset-routes.js'
import { bibleRoutes } from './bible-routes.js'
import { branchRoutes } from './branch-routes.js'
import { connectionRoutes } from './connection-routes.js'
import { consentForm } from './consent-form.js'
import { continuityRoutes } from './continuity-routes.js'
import { horizonRoutes } from './horizon-routes.js'
import { imageRoutes } from './image-routes.js'
import { inlineRoutes } from './inline-routes.js'
import { passageRoutes } from './passage-routes.js'
import { transferRoutes } from './transfer-routes.js'
import { jobRoutes } from './job-routes.js'
import { modelRoutes } from './model-routes.js'
import { baseUrl, originRefusal } from './origins.js'
import { pages } from './pages.js'
import { runRoutes } from './run-routes.js'
import { sessionRoutes } from './session-routes.js'
import { sharingRoutes } from './sharing-routes.js'
import { storyRoutes } from './story-routes.js'
import { transcriptRoutes } from './transcript-routes.js'

export interface AppOptions {
  authenticate: Authenticate
  cookies: Cookies
  /** False when an embedding application signs people in. */
  passwords: boolean
  mcp: Router
  /** The paths outside `/mcp` that `mcp` answers. */
  discoveryPaths: string[]
  appDirectory: string | undefined
  /** The embedding application's, which is to go on to the path that it is given. */
  signInPage: ((returnTo: string) => string) | undefined
  bridge: ConnectionAddress['bridge']
}

const apiRoutes = [
  sharingRoutes,
  storyRoutes,
  runRoutes,
  modelRoutes,
  assetRoutes,
  branchRoutes,
  jobRoutes,
  bibleRoutes,
  continuityRoutes,
  horizonRoutes,
  imageRoutes,
  inlineRoutes,
  passageRoutes,
  transferRoutes,
]

const ownPaths = ['/api', '/mcp', '/transcript', '/setup', '/ws']

/** Without an app to serve, any request outside its own paths passes through untouched. */
export function createApp(services: Services, options: AppOptions): Express {
  const { database, settings, log } = services
  const { authenticate, cookies, passwords, mcp, appDirectory } = options
  const app = express().disable('x-powered-by').disable('etag')
  const paths = appDirectory ? '/' : [...ownPaths, ...options.discoveryPaths]

  // It comes before the Host check, since a load balancer may use any name.
  app.get('/healthz', async (_request, response) => {
    const ok = await raw`select 1`.execute(database.sql).then(Boolean, () => false)
    response.status(ok ? 200 : 503).json({ ok })
  })

  app.use(paths, securityHeaders(settings.publicUrl), (request, _response, next) =>
    next(originRefusal(request, settings.publicUrl)),
  )
  app.use(ownPaths, (_request, response, next) => {
    response.set('Cache-Control', 'no-store')
    next()
  })

  // Outside any mount path, where `request.baseUrl` is the prefix alone.
  app.use((request, response, next) => {
    response.locals.inkwardenUrl = baseUrl(request, settings.publicUrl)
    next()
  })
  app.use(mcp, transcriptRoutes(services))

  app.use('/api', async (request, response, next) => {
    if (carriesBearer(request)) {
      const remedy = 'Use a token on /mcp, or do this in the app.'
      throw new InkwardenError('forbidden', 'This takes a signed-in person, never a token.', { remedy })
    }
    response.locals.userId = await authenticate(request)
    next()
  })
  app.use(sessionRoutes(services, cookies, passwords))
  app.use(apiRoutes.map((routes) => routes(services)))
  app.use(connectionRoutes(services, options.bridge))
  if (!appDirectory) app.use(consentForm(services, options.signInPage))
  app.use(ownPaths, noRoute)

  if (appDirectory) app.use(pages(appDirectory), noRoute)
  return app.use(answerErrors(log))
}

const noRoute: RequestHandler = (request) => {
  throw new InkwardenError('not_found', `Nothing answers ${request.method} at this address.`)
}

function securityHeaders(publicUrl: string | undefined): RequestHandler {
  return helmet({
    // The app's own policy is a meta tag, with the hash of its start script. A meta tag cannot forbid framing.
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: helmet.contentSecurityPolicy.dangerouslyDisableDefaultSrc,
        frameAncestors: ["'none'"],
      },
    },
    xFrameOptions: { action: 'deny' },
    strictTransportSecurity: publicUrl?.startsWith('https:') ? { includeSubDomains: false } : false,
  })
}
