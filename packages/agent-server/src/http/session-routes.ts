import { AccountChange, Joining, PasswordChange, SignIn, SignUp, type Session } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { Router, type Request, type Response } from 'express'
import type { z } from 'zod'
import { alreadyClaimed } from '../accounts/accounts.js'
import { hashPassword, hashToken } from '../accounts/credentials.js'
import type { NewUser } from '../accounts/users.js'
import { secret } from '../db/secrets.js'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { sampleProject } from '../transfer/index.js'
import type { Cookies } from './cookies.js'
import { isLocal } from './origins.js'
import { openRoute, route, signedIn } from './route.js'

/** The path that lets someone on another machine create the owner. There is none once an account exists. */
export async function setupPath({ accounts, database }: Services): Promise<string | undefined> {
  return (await accounts.unclaimed()) ? `/setup/${await secret(database.sql, 'setup-code')}` : undefined
}

/** The ways in: first visit, password and invitation. Without `passwords`, an embedding application signs people in. */
export function sessionRoutes(services: Services, cookies: Cookies, passwords: boolean): Router {
  const { accounts, authority, rates, settings } = services
  const router = Router()

  async function describe(userId: string): Promise<Session> {
    return { state: 'signed-in', hosted: !passwords, ...(await accounts.overview(userId)) }
  }

  function refuseHosted(): void {
    if (passwords) return
    throw new InkwardenError('forbidden', 'Accounts here belong to the application that hosts Inkwarden.', {
      remedy: 'Sign in to that application.',
    })
  }

  async function allowPassword(request: Request): Promise<void> {
    refuseHosted()
    await rates.consume('password', request.ip ?? '')
  }

  async function newUser({ password, ...user }: z.infer<typeof SignUp>): Promise<NewUser> {
    return { ...user, passwordHash: await hashPassword(password) }
  }

  async function endSession(request: Request): Promise<void> {
    const token = cookies.session.read(request)
    if (token) await accounts.sessions.end(token)
  }

  async function startSession(request: Request, response: Response, userId: string): Promise<void> {
    await endSession(request)
    cookies.session.set(response, await accounts.sessions.start(userId))
  }

  openRoute(router, 'GET /api/session', async ({ userId, request, response }) => {
    if (!userId) return { state: passwords && (await accounts.unclaimed()) ? 'new' : 'signed-out' }
    const token = cookies.session.read(request)
    if (token && (await accounts.sessions.renew(token))) cookies.session.set(response, token)
    return describe(userId)
  })

  router.get('/setup/:code', (request, response) => {
    cookies.setup.set(response, request.params.code)
    response.redirect('../')
  })

  openRoute(router, 'POST /api/setup', async ({ body, request, response }) => {
    await allowPassword(request)
    const path = await setupPath(services)
    if (!path) throw alreadyClaimed()
    const hasLink = hashToken(`/setup/${cookies.setup.read(request)}`) === hashToken(path)
    if (!hasLink && !isLocal(request, settings.publicUrl)) {
      throw new InkwardenError(
        'forbidden',
        'From another computer, the first account needs the set-up link.',
        {
          remedy: 'Open the link that the server printed when it started, or run “inkwarden user add”.',
        },
      )
    }
    const { userId, workspaceId } = await accounts.claim(await newUser(parse(SignUp, body)))
    await startSession(request, response, userId)
    cookies.setup.clear(response)
    const creation = { origin: 'person', trusted: true } as const
    return { projectId: await authority.projects.create(userId, workspaceId, sampleProject(), creation) }
  })

  openRoute(router, 'POST /api/session', async ({ body, request, response }) => {
    await allowPassword(request)
    const { email, password } = parse(SignIn, body)
    const guesser = `${request.ip} ${email}`
    await rates.consume('sign-in', guesser)
    const userId = await accounts.checkPassword(email, password)
    await rates.reset('sign-in', guesser)
    await startSession(request, response, userId)
    return describe(userId)
  })

  openRoute(router, 'DELETE /api/session', async ({ request, response }) => {
    await endSession(request)
    cookies.session.clear(response)
    return {}
  })

  route(router, 'PATCH /api/account', async ({ userId, body }) => {
    refuseHosted()
    await accounts.rename(userId, parse(AccountChange, body).name)
    return {}
  })

  route(router, 'PUT /api/account/password', async ({ userId, body, request }) => {
    await allowPassword(request)
    const change = parse(PasswordChange, body)
    await rates.consume('sign-in', userId)
    await accounts.changePassword(userId, change, cookies.session.read(request))
    return {}
  })

  openRoute(router, 'GET /api/invitations/:code', ({ params }) => accounts.sharing.invitation(params.code))

  openRoute(router, 'POST /api/invitations/:code', async ({ userId, params, body, request, response }) => {
    const { account } = parse(Joining, body)
    if (account) await allowPassword(request)
    const joined = await accounts.sharing.join(
      params.code,
      account ? await newUser(account) : signedIn(userId),
    )
    if (account) await startSession(request, response, joined.userId)
    return { projectId: joined.projectId }
  })

  return router
}
