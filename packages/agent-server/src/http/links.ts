import type { Links } from '../mcp/addresses.js'
import { consentFormPath } from './consent-form.js'

/** Pages of an embedding application, each as an address that may start with `/`. */
export interface HostPages {
  /** Its sign-in page, which is to go on to the path `returnTo` afterwards. */
  signIn?(returnTo: string): string
  /** Where a person answers an outside client's card. */
  card?(projectId: string, cardId: string): string
}

/** Without the writing app, consent is a plain form, and a card is answered somewhere in the host's own pages. */
export function linksFor(hasApp: boolean, host: HostPages = {}): Links {
  return {
    consent: (base, request) => `${base}${hasApp ? '/consent' : consentFormPath}?request=${request}`,
    card(base, projectId, cardId) {
      const page = host.card?.(projectId, cardId) ?? (hasApp ? `${base}/p/${projectId}?inbox=${cardId}` : '/')
      return new URL(page, base).href
    },
  }
}
