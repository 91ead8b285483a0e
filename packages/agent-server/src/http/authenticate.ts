import type { IncomingMessage } from 'node:http'
import { Email, Label } from '@inkwarden/protocol'
import { z } from 'zod'
import type { Accounts } from '../accounts/accounts.js'
import type { Cookie } from './cookies.js'

/** The id of the person behind an HTTP or WebSocket request. */
export type Authenticate = (request: IncomingMessage) => Promise<string | undefined>

/** Someone whom an embedding application has signed in. */
export interface Identity {
  /** Their account is found by this, so it must be an address that they have proved to own. */
  email: string
  name?: string
}

/** An embedding application's own sign-in. It returns nothing for a visitor who is not signed in. */
export type Identify = (
  request: IncomingMessage,
) => Promise<Identity | null | undefined> | Identity | null | undefined

/** A name that we could not show is no reason to shut someone out. */
const CheckedIdentity = z.object({ email: Email, name: Label.optional().catch(undefined) })

/** Tokens belong to loops and outside clients. Whoever presents one is never taken for the person. */
export function carriesBearer({ headersDistinct }: IncomingMessage): boolean {
  return headersDistinct.authorization?.some((value) => /^bearer\b/i.test(value)) ?? false
}

export function authenticator(
  accounts: Accounts,
  session: Cookie,
  identify: Identify | undefined,
): Authenticate {
  return async (request) => {
    if (carriesBearer(request)) return undefined
    if (identify) {
      const identity = await identify(request)
      return identity ? accounts.admit(CheckedIdentity.parse(identity)) : undefined
    }
    const token = session.read(request)
    return token ? accounts.sessions.userOf(token) : undefined
  }
}
