import { InkwardenError } from '@inkwarden/protocol/run'
import { hashPassword } from './credentials.js'
import type { NewUser } from './users.js'

const lettersOf = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\P{L}/gu, '')

/** Why a guesser would try this password early, if they would. */
async function weaknessOf(
  password: string,
  { email, name = '' }: Omit<NewUser, 'passwordHash'>,
): Promise<string | undefined> {
  const { dictionary } = await import('@zxcvbn-ts/language-common')
  const folded = password.normalize('NFKC').toLowerCase()
  if (dictionary['passwords-common'].includes(folded)) return 'is one of the most common'
  if (/^(.{1,3})\1+$/su.test(folded)) return 'only repeats itself'
  const known = ['Inkwarden', email, email.replace(/@.*/, ''), name].map(lettersOf).filter(Boolean)
  return known.includes(lettersOf(password))
    ? 'is little more than your name, your address or “Inkwarden”'
    : undefined
}

/** The hash of a password that someone has just chosen. Refuses one that is easy to guess. */
export async function acceptPassword(
  password: string,
  person: Omit<NewUser, 'passwordHash'>,
): Promise<string> {
  const weakness = await weaknessOf(password, person)
  if (!weakness) return hashPassword(password)
  throw new InkwardenError('bad_request', `That password ${weakness}, so it is easy to guess.`, {
    remedy: 'Choose another. A few unrelated words make a good one.',
  })
}
