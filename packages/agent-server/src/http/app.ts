import type { ConnectionAddress } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import express, { type Express, type RequestHandler, type Router } from 'express'
import type { Services } from '../services.js'
import { carriesBearer, type Authenticate } from './authenticate.js'
import type { Cookies } from './cookies.js'
import { answerErrors } from './errors.js'
import { assetRoutes } from './asset-routes.js'
import { bibleRoutes } from './bible-routes.js'
import { branchRoutes } from './branch-routes.js'
import { connectionRoutes } from './connection-routes.js'
import { consentForm, consentFormPath } from './consent-form.js'
import { continuityRoutes } from './continuity-routes.js'
import { health } from './health.js'
import { horizonRoutes } from './horizon-routes.js'
import { imageRoutes } from './image-routes.js'
import { inlineRoutes } from './inline-routes.js'
import { passageRoutes } from './passage-routes.js'
import { transferRoutes } from './transfer-routes.js'
import { jobRoutes } from './job-routes.js'
import { modelRoutes } from './model-routes.js'
import { baseUrl, networkOf, originRefusal, startedElsewhere } from './origins.js'
import { pages } from './pages.js'
import { runRoutes } from './run-routes.js'
import { securityHeaders } from './security-headers.js'
import { securityLog } from './security-log.js'
import { sessionRoutes } from './session-routes.js'
import { sharingRoutes } from './sharing-routes.js'
import { storyRoutes } from './story-routes.js'
import type { Traffic } from './traffic.js'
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
  traffic: Traffic
  /** Answers `GET /metrics`, if the operator has turned that on. */
  metrics: RequestHandler | undefined
  /** Aborted once the server has been told to stop. */
  stopping: AbortSignal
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

  if (settings.trustedProxies) app.set('trust proxy', settings.trustedProxies)
  app.use(appDirectory ? paths : [...paths, '/healthz'], options.traffic.watchRequest)

  app.use(paths, securityHeaders(settings.publicUrl))
  app.use(ownPaths, securityLog(log))

  // These come before the Host check, since a load balancer or Prometheus may use any name.
  app.get('/healthz', health(database.sql, options.stopping))
  if (options.metrics || appDirectory) app.get('/metrics', options.metrics ?? noRoute)

  app.use(paths, (request, _response, next) => next(originRefusal(request, settings.publicUrl)))
  app.use(ownPaths, (_request, response, next) => {
    response.set('Cache-Control', 'no-store')
    next()
  })

  // Outside any mount path, where `request.baseUrl` is the prefix alone.
  app.use((request, response, next) => {
    response.locals.inkwardenUrl = baseUrl(request, settings.publicUrl)
    next()
  })
  // The other OAuth endpoints store nothing for a stranger, and where people share an address, a limit on them
  // would let one stop every client from renewing its tokens.
  app.use('/mcp/authorize', async (request, _response, next) => {
    await services.rates.consume('authorization', networkOf(request.ip))
    next()
  })
  app.use(mcp, transcriptRoutes(services))

  app.use('/api', async (request, response, next) => {
    if (carriesBearer(request)) {
      const remedy = 'Use a token on /mcp, or do this in the app.'
      throw new InkwardenError('forbidden', 'This takes a signed-in person, never a token.', { remedy })
    }
    // An OAuth client sends the browser to the consent form from its own site.
    if (startedElsewhere(request) && `/api${request.path}` !== consentFormPath)
      throw new InkwardenError('bad_origin', 'A link or a page on another site may not use this address.')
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
