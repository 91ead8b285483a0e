import { createHmac } from 'node:crypto'
import type { SignIn } from '@inkwarden/protocol'
import type { z } from 'zod'
import type { Sql } from '../db/tables.js'
import { hashToken, newToken, passwordMatches } from './credentials.js'
import type { Rates } from './rates.js'
import { wrongPassword, type Proof } from './sessions.js'
import { findUser } from './users.js'

/*
 * A limit on an account stops guessing from many addresses, but would let a stranger lock its owner out. So a browser
 * that has signed in is given a pass, and is then counted apart from everyone else. The pass is signed with the
 * password's hash, so it opens nothing, fits one account, and lapses when the password changes.
 */

const signatureOf = (nonce: string, passwordHash: string): string =>
  createHmac('sha256', passwordHash).update(nonce).digest('base64url')

export function passFor({ passwordHash }: Proof): string {
  const nonce = newToken()
  return `${nonce}.${signatureOf(nonce, passwordHash)}`
}

/** Where an attempt comes from. */
export interface Sender {
  network: string
  pass?: string
}

/** Checks passwords, within the limits on guessing. */
export class SignIns {
  readonly #sql: Sql
  readonly #rates: Rates

  constructor(sql: Sql, rates: Rates) {
    this.#sql = sql
    this.#rates = rates
  }

  /** An unknown address is counted, timed and answered as a wrong password is. */
  async check({ email, password }: z.infer<typeof SignIn>, { network, pass = '' }: Sender): Promise<Proof> {
    const rates = this.#rates
    const { id: userId = '', passwordHash } = (await findUser(this.#sql, email)) ?? {}
    const [nonce = '', signature = ''] = pass.split('.')
    const known = hashToken(signature) === hashToken(signatureOf(nonce, passwordHash ?? newToken()))
    const guesser = hashToken(known ? nonce : `${network} ${email}`)
    if (!known) await rates.consume('password', network)
    await rates.consume('sign-in', guesser)
    // Last, so that one network cannot use it up.
    if (!known) await rates.consume('account', hashToken(email))
    if (!(await passwordMatches(password, passwordHash)) || !passwordHash) throw wrongPassword()
    await rates.reset('sign-in', guesser)
    if (!known) await this.reopen(email)
    return { userId, passwordHash }
  }

  /** Lets browsers without a pass try the account again. */
  reopen(email: string): Promise<void> {
    return this.#rates.reset('account', hashToken(email))
  }
}
