import {
  AccountChange,
  CurrentPassword,
  Joining,
  PasswordChange,
  SignIn,
  SignUp,
  type Session,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { Router, type Request, type Response } from 'express'
import type { z } from 'zod'
import { alreadyClaimed } from '../accounts/accounts.js'
import { hashToken } from '../accounts/credentials.js'
import { acceptPassword } from '../accounts/passwords.js'
import type { Proof } from '../accounts/sessions.js'
import { passFor, SignIns } from '../accounts/sign-ins.js'
import type { NewUser } from '../accounts/users.js'
import { secret } from '../db/secrets.js'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import type { Cookies } from './cookies.js'
import { isLocal, networkOf } from './origins.js'
import { openRoute, route, signedIn } from './route.js'

/** The path that lets someone on another machine create the owner. There is none once an account exists. */
export async function setupPath({ accounts, database }: Services): Promise<string | undefined> {
  return (await accounts.unclaimed()) ? `/setup/${await secret(database.sql, 'setup-code')}` : undefined
}

/** The ways in: first visit, password and invitation. Without `passwords`, an embedding application signs people in. */
export function sessionRoutes(services: Services, cookies: Cookies, passwords: boolean): Router {
  const { accounts, authority, database, rates, settings } = services
  const signIns = new SignIns(database.sql, rates)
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
    await rates.consume('password', networkOf(request.ip))
  }

  async function newUser({
    password,
    ...user
  }: z.infer<typeof SignUp>): Promise<NewUser & Pick<Proof, 'passwordHash'>> {
    return { ...user, passwordHash: await acceptPassword(password, user) }
  }

  async function confirm(userId: string, password: string): Promise<Proof> {
    refuseHosted()
    await rates.consume('sign-in', userId)
    return accounts.confirm(userId, password)
  }

  async function endSession(request: Request): Promise<void> {
    const token = cookies.session.read(request)
    if (token) await accounts.sessions.end(token)
  }

  async function startSession(request: Request, response: Response, proof: Proof): Promise<void> {
    const { userId, passwordHash } = proof
    await endSession(request)
    cookies.session.set(
      response,
      await accounts.sessions.start(userId, { passwordHash, address: request.ip }),
    )
    cookies.pass.set(response, passFor(proof))
    response.locals.userId = userId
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
    const user = await newUser(parse(SignUp, body))
    const { userId, workspaceId } = await accounts.claim(user)
    await startSession(request, response, { ...user, userId })
    cookies.setup.clear(response)
    const creation = { origin: 'person', trusted: true } as const
    const { sampleProject } = await import('../transfer/sample.js')
    return { projectId: await authority.projects.create(userId, workspaceId, sampleProject(), creation) }
  })

  openRoute(router, 'POST /api/session', async ({ body, request, response }) => {
    refuseHosted()
    const attempt = parse(SignIn, body)
    // For the log, which must not hold what was typed: it may be a password in the wrong field.
    response.locals.account = await accounts.idOf(attempt.email)
    const proof = await signIns.check(attempt, {
      network: networkOf(request.ip),
      pass: cookies.pass.read(request),
    })
    await startSession(request, response, proof)
    return describe(proof.userId)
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

  // These two end the asker's own session as well, since a thief would hold a copy of that very cookie.
  route(router, 'PUT /api/account/password', async ({ userId, body, request, response }) => {
    const { current, password } = parse(PasswordChange, body)
    await confirm(userId, current)
    await startSession(request, response, await accounts.setPassword(userId, password))
    return {}
  })

  route(router, 'DELETE /api/account/sessions', async ({ userId, body, request, response }) => {
    const proof = await confirm(userId, parse(CurrentPassword, body).current)
    await accounts.sessions.endAll(userId)
    await startSession(request, response, proof)
    return {}
  })

  route(router, 'GET /api/account/sessions', ({ userId, request }) =>
    accounts.sessions.list(userId, cookies.session.read(request)),
  )

  openRoute(router, 'GET /api/invitations/:code', ({ params }) => accounts.sharing.invitation(params.code))

  openRoute(router, 'POST /api/invitations/:code', async ({ userId, params, body, request, response }) => {
    const { account } = parse(Joining, body)
    if (account) await allowPassword(request)
    const user = account && (await newUser(account))
    const joined = await accounts.sharing.join(params.code, user ?? signedIn(userId))
    if (user) await startSession(request, response, { ...user, userId: joined.userId })
    return { projectId: joined.projectId }
  })

  return router
}
