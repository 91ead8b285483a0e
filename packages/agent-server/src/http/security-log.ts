import type { Route } from '@inkwarden/protocol'
import type { ErrorCode } from '@inkwarden/protocol/run'
import type { RequestHandler } from 'express'
import { logRefusal } from '../accounts/refusals.js'
import type { Log } from '../log.js'

/** The routes that change who can get in or what they can do, or that take a whole project away. */
const events: Record<string, string | undefined> = {
  'POST /api/setup': 'first-account',
  'POST /api/session': 'sign-in',
  'DELETE /api/session': 'sign-out',
  'PUT /api/account/password': 'password-change',
  'DELETE /api/account/sessions': 'sign-out-elsewhere',
  'PUT /api/workspaces/:workspace/members/:person': 'role-change',
  'DELETE /api/workspaces/:workspace/members/:person': 'removal',
  'PUT /api/projects/:project/people/:person': 'role-change',
  'DELETE /api/projects/:project/people/:person': 'removal',
  'POST /api/projects/:project/invitations': 'invitation',
  'DELETE /api/projects/:project/invitations/:invitation': 'invitation-revoked',
  'POST /api/invitations/:code': 'joining',
  'PATCH /api/workspaces/:workspace': 'settings-change',
  'PATCH /api/projects/:project': 'settings-change',
  'DELETE /api/projects/:project': 'project-deletion',
  'GET /api/projects/:project/export': 'export',
  'POST /api/connections': 'connection',
  'DELETE /api/connections/:connection': 'connection-revoked',
  'POST /api/consent': 'consent',
  'POST /api/consent/form': 'consent',
  'PUT /api/model': 'model-change',
  'PUT /api/image-model': 'model-change',
} satisfies Partial<Record<Route | 'POST /api/consent/form', string>>

const uuid = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g

/**
 * Logs those routes and every refusal, with who and from where. Of an address it keeps only the route's pattern and
 * the ids, because the rest can hold an invitation's code or a search.
 */
export function securityLog(log: Log): RequestHandler {
  return (request, response, next) => {
    const { ip, method, path } = request
    response.once('close', () => {
      const { userId, account, errorCode } = response.locals as {
        userId?: string
        account?: string
        errorCode?: ErrorCode
      }
      const route = `${method} ${request.route?.path ?? '*'}`
      const attempt = { route, ids: path.match(uuid) ?? undefined, userId, account, ip }
      const security = events[route]
      if (!security) return errorCode && logRefusal(log, errorCode, attempt)
      const outcome = errorCode ?? (response.headersSent ? 'ok' : 'abandoned')
      log[errorCode === 'wrong_password' ? 'warn' : 'info']({ security, outcome, ...attempt }, 'security')
    })
    next()
  }
}
