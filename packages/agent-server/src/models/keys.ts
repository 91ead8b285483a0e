import { InkwardenError } from '@inkwarden/protocol/run'
import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto'

/** Whose key it is, and the one address that it may be sent to. */
export interface KeyBinding {
  userId: string
  address: string
}

const cipher = 'aes-256-gcm'
const nonceLength = 12
const authTagLength = 16

const authenticated = ({ userId, address }: KeyBinding): Buffer =>
  Buffer.from(JSON.stringify([userId, address]))

/** Seals API keys for the database. A sealed key opens only with the same secret, account and address. */
export class KeySeal {
  readonly #secret: string | undefined
  #derived: Buffer | undefined

  constructor(secret: string | undefined) {
    this.#secret = secret
  }

  /** Base64 of the nonce, the ciphertext and the tag. */
  seal(apiKey: string, binding: KeyBinding): string {
    const nonce = randomBytes(nonceLength)
    const sealer = createCipheriv(cipher, this.#key(), nonce, { authTagLength }).setAAD(
      authenticated(binding),
    )
    return Buffer.concat([nonce, sealer.update(apiKey), sealer.final(), sealer.getAuthTag()]).toString(
      'base64',
    )
  }

  open(sealed: string, binding: KeyBinding): string {
    const key = this.#key()
    const bytes = Buffer.from(sealed, 'base64')
    try {
      const opener = createDecipheriv(cipher, key, bytes.subarray(0, nonceLength), { authTagLength })
      opener.setAAD(authenticated(binding)).setAuthTag(bytes.subarray(-authTagLength))
      return Buffer.concat([
        opener.update(bytes.subarray(nonceLength, -authTagLength)),
        opener.final(),
      ]).toString()
    } catch (cause) {
      const message = 'Your saved API key cannot be decrypted. The server’s AI_KEY_SECRET may have changed.'
      throw new InkwardenError('no_model', message, {
        remedy: 'Enter the key again in the AI settings.',
        cause,
      })
    }
  }

  /** Stretched with scrypt, because an operator may choose a phrase for the secret. */
  #key(): Buffer {
    if (!this.#secret) {
      throw new InkwardenError(
        'bad_setting',
        'This server cannot keep API keys, because AI_KEY_SECRET is not set.',
        {
          remedy: 'Ask its operator to set AI_KEY_SECRET to 16 or more random characters.',
        },
      )
    }
    return (this.#derived ??= scryptSync(this.#secret, 'inkwarden model keys', 32))
  }
}
