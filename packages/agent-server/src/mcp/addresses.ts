import type { Response } from 'express'

/** Where a client sends its user. Each takes the server's own address. */
export interface Links {
  consent(base: string, request: string): string
  card(base: string, projectId: string, cardId: string): string
}

/** The server's address as this request knows it, with any prefix and no closing slash. The app has set it. */
export function baseOf(response: Response): string {
  return response.locals.inkwardenUrl as string
}

export const resourceMetadataPath = '/.well-known/oauth-protected-resource'
