import { createHmac } from 'node:crypto'
import { errors, jwtVerify, SignJWT } from 'jose'

type Purpose = 'client' | 'consent'

/**
 * Signs what a stranger asks the server to remember, and hands it back to them. So neither registering nor asking
 * for consent stores anything, and every process can read what another sealed.
 */
export class Seals {
  readonly #key: Uint8Array

  constructor(secret: string) {
    this.#key = new TextEncoder().encode(secret)
  }

  /** `lifetime` is such as `30m`. */
  seal(purpose: Purpose, content: object, lifetime?: string): Promise<string> {
    const jwt = new SignJWT({ ...content }).setProtectedHeader({ alg: 'HS256' }).setAudience(purpose)
    return (lifetime ? jwt.setExpirationTime(lifetime) : jwt).sign(this.#key)
  }

  /** Gives nothing for what is forged, has expired or was sealed for another purpose. */
  async open<Content>(purpose: Purpose, sealed: string): Promise<Content | undefined> {
    try {
      return (await jwtVerify<Content>(sealed, this.#key, { audience: purpose, algorithms: ['HS256'] }))
        .payload
    } catch (error) {
      if (error instanceof errors.JOSEError) return undefined
      throw error
    }
  }

  secretOf(clientId: string): string {
    return createHmac('sha256', this.#key).update(`secret ${clientId}`).digest('base64url')
  }
}
