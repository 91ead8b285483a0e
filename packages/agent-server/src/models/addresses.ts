import type { Caller } from '@inkwarden/protocol'
import ipaddr from 'ipaddr.js'
import { lookup } from 'node:dns/promises'
import { isIP } from 'node:net'

/** Every IP address of a host name. */
export type Resolver = (hostname: string) => Promise<{ address: string; family: number }[]>

export const systemResolver: Resolver = (hostname) => lookup(hostname, { all: true })

const globalUnicast = ipaddr.parseCIDR('2000::/3')

/** Azure serves each machine its own platform's data at an address from the public range. */
const platformAddress = '168.63.129.16'

/** Whether an IP address is on the public internet. An IPv4-mapped address is judged as the IPv4 address in it. */
export function isPublicAddress(address: string): boolean {
  const ip = ipaddr.process(address)
  if (ip.toString() === platformAddress) return false
  return ip.range() === 'unicast' && (ip.kind() === 'ipv4' || ip.match(globalUnicast))
}

/** Names that mean a different machine to everyone who says them. */
const localName = /^[^.]+\.?$|\.(localhost|local|internal|lan|home\.arpa)\.?$/

/** The browser calls whatever the server would refuse or cannot find: the person's network may know it. */
export async function callerOf(url: string, resolve: Resolver): Promise<Caller> {
  const host = new URL(url).hostname.replace(/^\[|\]$/g, '')
  if (isIP(host)) return isPublicAddress(host) ? 'server' : 'browser'
  if (localName.test(host)) return 'browser'
  const found = await resolve(host).catch(() => [])
  return found.length > 0 && found.every(({ address }) => isPublicAddress(address)) ? 'server' : 'browser'
}
