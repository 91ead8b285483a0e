import { createHash, randomBytes, scrypt, timingSafeEqual } from 'node:crypto'

/** One of OWASP's equivalent settings, chosen for its 32 MiB. Each hash records its own, so they can be raised. */
const cost = { N: 2 ** 15, r: 8, p: 3 }

function derive(password: string, salt: Buffer, { N, r, p }: typeof cost): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they compose an accent.
    scrypt(password.normalize('NFKC'), salt, 32, { N, r, p, maxmem: 256 * N * r }, (error, key) =>
      error ? reject(error) : resolve(key),
    )
  })
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16)
  const key = await derive(password, salt, cost)
  return ['scrypt', cost.N, cost.r, cost.p, salt.toString('base64url'), key.toString('base64url')].join('$')
}

/** With no hash it takes just as long, so the time does not tell whether an account exists. */
export async function passwordMatches(password: string, hash: string | null | undefined): Promise<boolean> {
  if (!hash) return hashPassword(password).then(() => false)
  const [, N, r, p, salt = '', key = ''] = hash.split('$')
  const stored = { N: Number(N), r: Number(r), p: Number(p) }
  const derived = await derive(password, Buffer.from(salt, 'base64url'), stored)
  return timingSafeEqual(derived, Buffer.from(key, 'base64url'))
}

/** A session, an invitation or a personal token. Only its `hashToken` is stored. */
export function newToken(): string {
  return randomBytes(32).toString('base64url')
}

/** Tokens are random and long, so a fast hash is enough. */
export function hashToken(token: string): string {
  return createHash('sha256').update(token).digest('base64url')
}

export function daysFromNow(days: number): Date {
  return new Date(Date.now() + days * 86_400_000)
}
