import type { Mode } from '@inkwarden/protocol/rules'
import type { Generated } from 'kysely'

export interface ConnectionTables {
  /** A revoked connection keeps its row, so that its runs can still be shown and undone. */
  connections: {
    id: string
    userId: string
    name: string
    mode: Mode
    /** Both are null for a personal token. `resource` is the only address at which its tokens work. */
    clientHash: string | null
    resource: string | null
    createdAt: Generated<Date>
    usedAt: Date | null
    revokedAt: Date | null
  }
  /** `chatId` names the chat that holds the connection's runs there. The chat is made with the first of them. */
  connectionProjects: { connectionId: string; projectId: string; chatId: string }
  connectionTokens: {
    hash: string
    connectionId: string
    /** Only a `bearer` opens /mcp. The others are exchanged, once. */
    kind: 'bearer' | 'code' | 'refresh'
    expiresAt: Date | null
    /** A spent token is kept until it expires, so that a replay is recognised. */
    spent: Generated<boolean>
    /** What a code was asked for with. */
    challenge: string | null
    redirectUri: string | null
  }
}
