import { openDatabase, type Database, type DatabaseLocation } from './db/database.js'
import { folderSecret } from './db/secrets.js'
import { createLog } from './log.js'
import { createServices, type Services } from './services.js'
import type { Settings } from './settings.js'
import type { Tool } from './tools/tool.js'

/** The services on a database, with no transport: what a server and a lone command both start from. */
export interface Instance {
  services: Services
  close(): Promise<void>
}

/** Given a location, it opens the database and later closes it. An open database stays the caller's. */
export async function openInstance(
  source: Database | DatabaseLocation,
  settings: Settings,
  tools?: readonly Tool[],
): Promise<Instance> {
  const log = createLog(settings.logLevel)
  const database = 'sql' in source ? source : await openDatabase(source, log)
  const closeDatabase = async () => (database === source ? undefined : database.close())
  try {
    const { directory } = database
    const keySecret = settings.ai.keySecret ?? (directory && folderSecret(directory, 'key-secret'))
    const ai = { ...settings.ai, keySecret }
    const services = await createServices({ database, settings: { ...settings, ai }, log, tools })
    return { services, close: () => services.close().finally(closeDatabase) }
  } catch (error) {
    await closeDatabase()
    throw error
  }
}
