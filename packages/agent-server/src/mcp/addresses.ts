import type { Response } from 'express'

/** The server's address as this request knows it, with any prefix and no closing slash. The app has set it. */
export function baseOf(response: Response): string {
  return response.locals.inkwardenUrl as string
}

export const resourceMetadataPath = '/.well-known/oauth-protected-resource'
