import { z } from 'zod'
import { OAuthRefusal } from './refusal.js'

const nameCharacters = 80
/** A registered client's id holds its redirect addresses, and travels in a query string. */
const redirectCharacters = 2_000

/** What a client says of itself, as far as it is used. */
export interface ClientDescription {
  name: string
  redirectUris: string[]
}

const Metadata = z.object({ client_name: z.string().nullish(), redirect_uris: z.array(z.string()).min(1) })

/** Schemes that a browser handles itself, so they name no program. */
const browserScheme = /^(about|blob|data|file|filesystem|ftp|javascript|vbscript|view-source|wss?):$/

const onThisComputer = ({ hostname }: URL): boolean => ['localhost', '127.0.0.1', '[::1]'].includes(hostname)

/** RFC 8252: HTTPS, HTTP on the loopback interface, or a scheme of the client's own. */
function isRedirectUri(text: string): boolean {
  const url = URL.parse(text)
  if (!url || text.includes('#') || url.username || url.password) return false
  return url.protocol === 'http:' ? onThisComputer(url) : !browserScheme.test(url.protocol)
}

/** Whether an address is a site on the web, rather than a program on the person's own computer. */
export function isSite(redirectUri: string): boolean {
  const url = new URL(redirectUri)
  return /^https?:$/.test(url.protocol) && !onThisComputer(url)
}

/** Who gets an answer that is sent to this address, in words for the person who is asked. */
export function recipientOf(redirectUri: string): string {
  const url = new URL(redirectUri)
  if (!/^https?:$/.test(url.protocol))
    return `the program on this computer that opens “${url.protocol}” links`
  return onThisComputer(url) ? 'a program on this computer' : url.host
}

/** Reads RFC 7591 metadata, from a registration or a metadata document. */
export function describeClient(metadata: unknown): ClientDescription {
  const { data } = Metadata.safeParse(metadata)
  if (!data) {
    throw new OAuthRefusal('invalid_client_metadata', 'It needs redirect_uris, and client_name must be text.')
  }
  const redirectUris = data.redirect_uris
  if (JSON.stringify(redirectUris).length > redirectCharacters) {
    throw new OAuthRefusal('invalid_redirect_uri', `redirect_uris is over ${redirectCharacters} characters.`)
  }
  if (!redirectUris.every(isRedirectUri)) {
    const allowed = 'https, http on localhost, or a scheme of the client, with no fragment or password'
    throw new OAuthRefusal('invalid_redirect_uri', `A redirect URI must be ${allowed}.`)
  }
  // Control and direction characters could disguise the name on the consent page.
  const shown = (data.client_name ?? '').replace(/[\s\p{C}]+/gu, ' ').trim()
  return { name: [...shown].slice(0, nameCharacters).join('').trim() || 'Unnamed client', redirectUris }
}
