import type { Connections } from '../accounts/connections.js'
import { secret } from '../db/secrets.js'
import type { Sql } from '../db/tables.js'
import { OAuthClients } from './clients.js'
import { Consent } from './consent.js'
import { Grants } from './grants.js'
import { Seals } from './seals.js'

/** What an OAuth 2.1 authorization server decides and stores. mcp/oauth-routes.ts puts it on the wire. */
export interface OAuth {
  clients: OAuthClients
  consent: Consent
  grants: Grants
  close(): Promise<void>
}

export async function openOAuth(sql: Sql, connections: Connections): Promise<OAuth> {
  const seals = new Seals(await secret(sql, 'oauth'))
  const clients = new OAuthClients(seals)
  return {
    clients,
    consent: new Consent(sql, connections, seals),
    grants: new Grants(sql, connections),
    close: () => clients.documents.outbound.close(),
  }
}
