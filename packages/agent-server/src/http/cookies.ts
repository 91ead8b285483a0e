import type { IncomingMessage } from 'node:http'
import { parse } from 'cookie'
import type { CookieOptions, Response } from 'express'
import { sessionDays } from '../accounts/sessions.js'
import { secret } from '../db/secrets.js'
import type { Services } from '../services.js'

/** One cookie, which scripts cannot read and other sites cannot post with. */
export class Cookie {
  readonly name: string
  readonly #options: CookieOptions
  readonly #days: number

  constructor(name: string, secure: boolean, days: number) {
    // The prefix keeps a neighbouring subdomain from planting a cookie of this name.
    this.name = secure ? `__Host-${name}` : name
    this.#days = days
    this.#options = { httpOnly: true, sameSite: 'lax', secure }
  }

  read(request: IncomingMessage): string | undefined {
    return parse(request.headers.cookie ?? '')[this.name]
  }

  set(response: Response, value: string): void {
    response.cookie(this.name, value, { ...this.#options, maxAge: this.#days * 86_400_000 })
  }

  clear(response: Response): void {
    response.clearCookie(this.name, this.#options)
  }
}

export interface Cookies {
  session: Cookie
  /** Holds the code from the set-up link until the owner's account is made. */
  setup: Cookie
  /** Outlasts the session, and shows that this browser has signed in before. */
  pass: Cookie
}

/** Cookies ignore ports, so each database names its own. Otherwise two servers on localhost would share one. */
export async function cookiesFor({ database, settings }: Services): Promise<Cookies> {
  const suffix = (await secret(database.sql, 'cookie-name')).slice(0, 8)
  const secure = settings.publicUrl?.startsWith('https:') ?? false
  return {
    session: new Cookie(`inkwarden-${suffix}`, secure, sessionDays),
    setup: new Cookie(`inkwarden-setup-${suffix}`, secure, 1),
    pass: new Cookie(`inkwarden-pass-${suffix}`, secure, 365),
  }
}
