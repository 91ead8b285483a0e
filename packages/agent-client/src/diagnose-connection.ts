import type { ErrorBody } from '@inkwarden/protocol/run'
import { Endpoint, type Provider } from './providers/endpoint.js'

/** Why a page cannot reach a model server. */
export interface Diagnosis extends ErrorBody {
  /** A shell command that the remedy refers to. */
  command?: string
}

/** A model server on the person's own computer or network. */
export interface LocalEndpoint {
  provider: Provider
  baseUrl: string
}

/** What a page could find out about a request that failed. */
export interface ConnectionEvidence {
  /** The page's origin. */
  origin: string
  /** The server answered a request whose reply the page did not ask to read. */
  listening: boolean
  /** The page's own Content Security Policy forbade the request. */
  forbidden?: boolean
  /** Local network permission. Absent where the browser has no such thing, or the page needs none. */
  permission?: PermissionState
  /** The browser lets an https page call plain http on the local network. */
  lanException?: boolean
  userAgent: string
}

const isLoopback = ({ hostname }: URL): boolean => /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/.test(hostname)

/** A secure page is asking for plain http, which a browser allows only as an exception. */
const isMixed = (page: URL, target: URL): boolean => page.protocol === 'https:' && target.protocol === 'http:'

/**
 * `fetch` for a page that calls a local model. It sends no cookie and follows no redirect, so a key goes only to the
 * address given. Chrome lets an https page call http on the local network only if the request says that it is
 * local, and refuses a loopback request that says so.
 */
export const localFetch: typeof fetch = (input, init) => {
  const target = new URL(input as string | URL)
  const hint = isMixed(new URL(location.origin), target) &&
    !isLoopback(target) && { targetAddressSpace: 'local' }
  // A request in no-cors mode is not allowed to refuse redirects. It cannot carry a key either.
  const redirect = init?.mode === 'no-cors' ? 'follow' : 'manual'
  return fetch(target, { ...init, ...hint, redirect, credentials: 'omit' })
}

/**
 * Finds out why this page cannot reach a server; `undefined` if it can. A browser reports every cause as the same
 * `TypeError`. It may wait on a permission prompt, so start it from a click and give it no short timeout.
 */
export async function diagnoseConnection(
  endpoint: LocalEndpoint,
  signal?: AbortSignal,
): Promise<Diagnosis | undefined> {
  const { root, base } = new Endpoint(endpoint)
  const url = endpoint.provider === 'ollama' ? `${root}/api/version` : `${base}/models`
  async function answers(mode: RequestMode): Promise<boolean> {
    try {
      const response = await localFetch(url, { mode, signal, cache: 'no-store' })
      await response.body?.cancel()
      return true
    } catch {
      signal?.throwIfAborted()
      return false
    }
  }
  let forbidden = false
  const onViolation = (event: SecurityPolicyViolationEvent): void => {
    forbidden ||= event.disposition === 'enforce' && url.startsWith(event.blockedURI)
  }
  addEventListener('securitypolicyviolation', onViolation)
  try {
    if (await answers('cors')) return undefined
    const listening = await answers('no-cors')
    const permission = await localPermission(new URL(url))
    // A violation is reported in a task of its own, after the request has failed.
    await new Promise((resolve) => setTimeout(resolve))
    const page = { origin: location.origin, userAgent: navigator.userAgent }
    const lanException = 'targetAddressSpace' in Request.prototype
    return diagnosisOf(endpoint, { ...page, listening, forbidden, permission, lanException })
  } finally {
    removeEventListener('securitypolicyviolation', onViolation)
  }
}

async function localPermission(target: URL): Promise<PermissionState | undefined> {
  if (isLoopback(new URL(location.origin))) return undefined
  // Chrome 145 split the older permission in two. A browser throws on a name that it does not know.
  for (const name of [isLoopback(target) ? 'loopback-network' : 'local-network', 'local-network-access']) {
    const status = await navigator.permissions?.query({ name: name as PermissionName }).catch(() => undefined)
    if (status) return status.state
  }
  return undefined
}

/** The cause that the evidence points to, and its fix. */
export function diagnosisOf(endpoint: LocalEndpoint, evidence: ConnectionEvidence): Diagnosis {
  const { listening, permission, userAgent } = evidence
  const page = new URL(evidence.origin)
  const target = new URL(endpoint.baseUrl)
  if (listening) return originRefused(endpoint, evidence)
  if (evidence.forbidden) {
    return {
      code: 'model_blocked_by_csp',
      message: `This page’s security policy forbids calls to ${target.origin}.`,
      remedy: 'Add the model’s address to the page’s connect-src policy.',
    }
  }
  if (permission === 'denied') {
    return {
      code: 'model_permission_denied',
      message: `Your browser does not let ${page.host} reach ${isLoopback(target) ? 'this computer' : 'your local network'}.`,
      remedy:
        page.protocol === 'https:'
          ? 'Open the site settings, left of the address bar. Allow local network access (also called apps on this device), then try again.'
          : 'Only an https page can be given that permission. Open Inkwarden over https.',
    }
  }
  // Safari, and so every browser on iOS, makes no exception even for loopback.
  const safari = userAgent.includes('AppleWebKit') && !userAgent.includes('Chrome/')
  const excepted = isLoopback(target) ? !safari : evidence.lanException
  if (isMixed(page, target) && !excepted) {
    return {
      code: 'model_mixed_content',
      message: `This page uses https, so your browser blocks its calls to ${target.origin}, which does not.`,
      remedy:
        'Use a recent Chrome or Edge, put the model server behind https, or run Inkwarden on your own computer.',
    }
  }
  const dismissed = permission === 'prompt' ? 'If your browser asked to allow local access, allow it. ' : ''
  const { remedy, command } = startAdvice(endpoint)
  return {
    code: 'model_unreachable',
    message: `Nothing answers at ${target.origin}.`,
    remedy: dismissed + remedy,
    command,
  }
}

type Advice = Pick<Diagnosis, 'remedy' | 'command'>

function startAdvice({ provider, baseUrl }: LocalEndpoint): Advice {
  if (!isLoopback(new URL(baseUrl))) {
    const setting = provider === 'ollama' ? ' (for Ollama, set OLLAMA_HOST=0.0.0.0)' : ''
    return {
      remedy: `Check the address, and that the server there is running and listens on the network${setting}.`,
    }
  }
  return provider === 'ollama'
    ? { remedy: 'Check the address. Open the Ollama app, or start it with:', command: 'ollama serve' }
    : { remedy: 'Check the address and start the server. For LM Studio:', command: 'lms server start --cors' }
}

function originRefused(
  { provider, baseUrl }: LocalEndpoint,
  { origin, userAgent }: ConnectionEvidence,
): Diagnosis {
  const advice = (): Advice => {
    if (provider !== 'ollama') {
      const remedy = `Turn on CORS for ${origin} in the model server. For LM Studio:`
      return { remedy, command: 'lms server start --cors' }
    }
    const restart = 'Run this where Ollama is installed, then quit Ollama and open it again:'
    if (userAgent.includes('Windows')) return { remedy: restart, command: `setx OLLAMA_ORIGINS "${origin}"` }
    if (userAgent.includes('Mac OS'))
      return { remedy: restart, command: `launchctl setenv OLLAMA_ORIGINS "${origin}"` }
    const remedy =
      'Stop Ollama and start it like this. For a service, set the variable with “systemctl edit ollama”.'
    return { remedy, command: `OLLAMA_ORIGINS="${origin}" ollama serve` }
  }
  const message = `The server at ${new URL(baseUrl).origin} is running, but refuses pages from ${origin}.`
  return { code: 'model_origin_refused', message, ...advice() }
}
