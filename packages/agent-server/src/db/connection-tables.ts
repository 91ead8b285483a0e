import type { Mode } from '@inkwarden/protocol/rules'
import type { Generated } from 'kysely'

export interface ConnectionTables {
  connections: {
    id: string
    hash: string
    userId: string
    projectId: string
    name: string
    mode: Mode
    createdAt: Generated<Date>
  }
}
