import type { RequestHandler } from 'express'
import helmet from 'helmet'

const always = "base-uri 'none'; object-src 'none'; frame-ancestors 'none'"

export const policies = {
  /** For data, should a browser ever show it as a page. */
  data: `default-src 'none'; ${always}`,
  /** The rest of the app's policy is a meta tag, with the hash of its start script. */
  app: always,
}

export function securityHeaders(publicUrl: string | undefined): RequestHandler[] {
  return [
    helmet({
      contentSecurityPolicy: false,
      xFrameOptions: { action: 'deny' },
      // Other sites may live beneath this name, and a browser would hold them to it for a year.
      strictTransportSecurity: publicUrl?.startsWith('https:') ? { includeSubDomains: false } : false,
    }),
    (_request, response, next) => {
      response.set('Content-Security-Policy', policies.data)
      next()
    },
  ]
}
