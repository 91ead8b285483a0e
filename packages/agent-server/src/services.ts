import { Accounts } from './accounts/accounts.js'
import { Rates } from './accounts/rates.js'
import { Authority } from './authority/authority.js'
import type { Database } from './db/database.js'
import { secret } from './db/secrets.js'
import type { Log } from './log.js'
import { Models } from './models/models.js'
import { openOAuth, type OAuth } from './oauth/index.js'
import { Calls } from './runs/calls.js'
import { Chats } from './runs/chats.js'
import { ConnectionCalls } from './runs/connection-calls.js'
import { ConnectionInbox } from './runs/connection-inbox.js'
import { Bibles } from './runs/jobs/bible/bibles.js'
import { bible } from './runs/jobs/bible/course.js'
import { desk } from './runs/jobs/desk.js'
import { Jobs } from './runs/jobs/jobs.js'
import { longJob } from './runs/jobs/long-job.js'
import { Runs } from './runs/runs.js'
import { ServerLoops } from './runs/server-loops.js'
import { RunTokens } from './runs/tokens.js'
import { Transcripts } from './runs/transcript.js'
import type { Settings } from './settings.js'
import type { Catalogue } from './tools/catalogue.js'
import type { Tool } from './tools/tool.js'
import { Toolbox } from './tools/toolbox.js'

export interface ServiceOptions {
  database: Database
  settings: Settings
  log: Log
  /** Offered after the story tools. */
  tools?: readonly Tool[]
}

/** All that the transports and the CLI call. */
export interface Services extends Omit<ServiceOptions, 'tools'> {
  rates: Rates
  accounts: Accounts
  models: Models
  authority: Authority
  catalogue: Catalogue
  calls: Calls
  oauth: OAuth
  outside: ConnectionCalls
  inbox: ConnectionInbox
  transcripts: Transcripts
  chats: Chats
  loops: ServerLoops
  runs: Runs
  jobs: Jobs
  bibles: Bibles
  /** Leaves the database open. */
  close(): Promise<void>
}

export async function createServices({ database, settings, log, tools }: ServiceOptions): Promise<Services> {
  const tokens = new RunTokens(await secret(database.sql, 'run-tokens'))
  const rates = new Rates(database.sql, settings.rateLimitFactor)
  const accounts = new Accounts(database)
  const oauth = await openOAuth(database.sql, accounts.connections)
  const models = new Models({ database, settings })
  const authority = new Authority(database, log)
  const toolbox = new Toolbox(authority, tools)
  const { catalogue } = toolbox
  const outside = new ConnectionCalls({ database, authority, rates, toolbox })
  const calls = new Calls({ sql: database.sql, rates, tokens, toolbox, outside, log })
  const transcripts = new Transcripts(database, models)
  const loops = new ServerLoops(database.bus, calls, transcripts, log)
  const runs = new Runs({ database, authority, models, rates, catalogue, tokens, transcripts, loops })
  const courses = { job: longJob, desk, bible }
  const jobs = new Jobs({ authority, models, rates, runs, transcripts, loops, courses, log })
  const close = async (): Promise<void> => {
    await jobs.close()
    await runs.close()
    await authority.close()
    await models.close()
    await oauth.close()
  }
  return {
    database,
    settings,
    log,
    rates,
    accounts,
    models,
    authority,
    catalogue,
    calls,
    oauth,
    outside,
    inbox: new ConnectionInbox(authority),
    transcripts,
    chats: new Chats(authority),
    loops,
    runs,
    jobs,
    bibles: new Bibles({ authority, models, rates, jobs }),
    close,
  }
}
