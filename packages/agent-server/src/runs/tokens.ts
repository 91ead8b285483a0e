import { InkwardenError } from '@inkwarden/protocol/run'
import { jwtVerify, SignJWT } from 'jose'
import type { RunRef } from '../authority/run-record.js'

const audience = 'inkwarden:run'
/** Long enough for a slow local model to use all its calls. The run's end retires the token sooner. */
const lifetime = '12h'

export type RunClaims = Pick<RunRef, 'id' | 'attempt' | 'userId'>

/** A run token says which run and person it is for, and nothing about what it may do: the server looks that up. */
export class RunTokens {
  readonly #key: Uint8Array

  constructor(secret: string) {
    this.#key = new TextEncoder().encode(secret)
  }

  sign({ id, attempt, userId }: RunClaims): Promise<string> {
    return new SignJWT({ run: id, attempt })
      .setProtectedHeader({ alg: 'HS256' })
      .setAudience(audience)
      .setSubject(userId)
      .setExpirationTime(lifetime)
      .sign(this.#key)
  }

  async verify(token: string): Promise<RunClaims> {
    try {
      const { payload } = await jwtVerify<{ run: string; attempt: number; sub: string }>(token, this.#key, {
        audience,
        algorithms: ['HS256'],
        requiredClaims: ['exp', 'sub', 'run'],
      })
      return { id: payload.run, attempt: payload.attempt, userId: payload.sub }
    } catch (cause) {
      throw new InkwardenError('unauthenticated', 'The token is not valid, or has expired.', { cause })
    }
  }
}
