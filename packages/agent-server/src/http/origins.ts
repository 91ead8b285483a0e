import type { IncomingMessage } from 'node:http'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Request } from 'express'
import ipaddr from 'ipaddr.js'

const unbracketed = (host: string): string => host.replace(/^\[(.*)\]$/, '$1')
const addressedTo = ({ headers }: IncomingMessage): URL | null => URL.parse(`http://${headers.host ?? ''}`)

export function isLoopback(host: string): boolean {
  const address = unbracketed(host)
  if (ipaddr.isValid(address)) return ipaddr.process(address).range() === 'loopback'
  return host === 'localhost' || host.endsWith('.localhost')
}

/**
 * Why a request cannot have come from our own pages or from a program, if it cannot.
 *
 * A hostile site can point its own name at this machine (DNS rebinding), so the only names accepted are
 * PUBLIC_URL's and localhost; an IP address cannot be rebound. It can also have a browser send our cookie (CSRF),
 * but the browser then says so in Origin.
 */
export function originRefusal(
  request: IncomingMessage,
  publicUrl: string | undefined,
): InkwardenError | undefined {
  const published = publicUrl ? new URL(publicUrl) : undefined
  const target = addressedTo(request)
  const name = target?.hostname ?? ''
  const remedy = 'Open Inkwarden at its own address, or set PUBLIC_URL to this one.'
  if (name !== published?.hostname && !isLoopback(name) && !ipaddr.isValid(unbracketed(name))) {
    return new InkwardenError('bad_origin', `This server does not answer to the name “${name}”.`, { remedy })
  }
  const { origin } = request.headers
  if (origin === undefined || origin === published?.origin) return undefined
  const sender = URL.parse(origin)
  const downgraded = published?.protocol === 'https:' && name === published.hostname
  if (sender?.host === target?.host && !downgraded) return undefined
  return new InkwardenError('bad_origin', `A page at ${origin} may not use this server.`, { remedy })
}

/** A link or an embedded file brings the cookie and no Origin. The browser still says where it started. */
export function startedElsewhere({ headers }: IncomingMessage): boolean {
  return headers['sec-fetch-site'] === 'cross-site' || headers['sec-fetch-site'] === 'same-site'
}

/** What a limit counts a sender by. One subscriber has a whole /64 of IPv6. */
export function networkOf(address = ''): string {
  if (!ipaddr.isValid(address)) return address
  const ip = ipaddr.process(address)
  return ip instanceof ipaddr.IPv6 ? ip.parts.slice(0, 4).join(':') : ip.toString()
}

/** Whether the sender is on this machine. Behind a proxy everyone would seem to be, so any sign of one says no. */
export function isLocal(request: IncomingMessage, publicUrl: string | undefined): boolean {
  const forwarded = Object.keys(request.headers).some((name) =>
    /^(x-)?forwarded|^x-real-ip$|^via$/.test(name),
  )
  return (
    !forwarded &&
    // What an unconfigured nginx speaks, and no browser does.
    request.httpVersion !== '1.0' &&
    isLoopback(request.socket.remoteAddress ?? '') &&
    isLoopback(addressedTo(request)?.hostname ?? '') &&
    (!publicUrl || isLoopback(new URL(publicUrl).hostname))
  )
}

/** The server's address, with any prefix and no closing slash. Without PUBLIC_URL it is the one that was used. */
export function baseUrl(request: Request, publicUrl: string | undefined): string {
  const prefix = request.baseUrl
  if (publicUrl) return new URL(publicUrl).pathname === '/' ? publicUrl + prefix : publicUrl
  return `${request.protocol}://${addressedTo(request)?.host}${prefix}`
}
