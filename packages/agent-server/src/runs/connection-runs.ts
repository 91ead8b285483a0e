import { limits } from '@inkwarden/protocol'
import { lockConnection } from '../accounts/connections.js'
import { announce, noProgress, notesCounted, type Progress } from '../authority/run-record.js'
import type { Database } from '../db/database.js'
import type { Sql } from '../db/tables.js'
import { findCards } from '../ledger/cards.js'
import { notFound } from '../story/parse.js'
import { invalidToken, type ConnectionCaller, type Seat } from './connection-callers.js'
import { latestRuns, storeRun, type StoredRun } from './stored-run.js'

/** An outside client's context is unknown, so it gets whole pages. */
const outsideContextTokens = 200_000
const idleMilliseconds = limits.connectionIdleMinutes * 60_000
/** How far behind a run's `activeAt` may be. Most calls only read, and are spared a write. */
const activeAtMilliseconds = 5_000

/** A connection's calls in a project form one run until it has been idle for a while, or the person undoes that run. */
export async function connectionRun(
  database: Database,
  caller: ConnectionCaller,
  { run, projectId }: Seat,
): Promise<StoredRun> {
  if (!run || !isOpen(run)) return openRun(database, caller, projectId)
  if (Date.now() - run.activeAt.getTime() > activeAtMilliseconds) {
    const activeAt = (run.activeAt = new Date())
    await database.sql.updateTable('runs').set({ activeAt }).where('id', '=', run.id).execute()
  }
  return run
}

function isOpen(run: StoredRun): boolean {
  return run.state === 'running' && Date.now() - run.activeAt.getTime() < idleMilliseconds
}

function openRun(database: Database, caller: ConnectionCaller, projectId: string): Promise<StoredRun> {
  const { id: connectionId, userId, name, mode } = caller
  return database.sql.transaction().execute(async (sql) => {
    if ((await lockConnection(sql, connectionId)).revoked) throw invalidToken()
    const seats = await sql
      .selectFrom('connectionProjects')
      .select(['projectId', 'chatId'])
      .where('connectionId', '=', connectionId)
      .execute()
    const chatId = seats.find((seat) => seat.projectId === projectId)?.chatId
    if (chatId === undefined) throw notFound('project')
    const [previous] = await latestRuns(sql, { chatId }, 1)
    if (previous && isOpen(previous)) return previous
    const run = await storeRun(sql, name, {
      projectId,
      chatId,
      userId,
      connectionId,
      mode,
      model: name,
      place: 'outside',
      request: { message: '', mentions: [], sent: '', shortened: [], contextTokens: outsideContextTokens },
      progress: {
        ...(previous ? await carriedFrom(sql, previous) : noProgress),
        ...(seats.length > 1 && { elsewhere: { notes: [], wary: false } }),
      },
    })
    await announce(database.bus, sql, run)
    return run
  })
}

/**
 * A pause does not start the count of notes again. Leave to go past it lasts for one run: the one that asked, or,
 * if that made no change after asking, as when the person answers much later, the next.
 */
async function carriedFrom(sql: Sql, { id: runId, progress }: StoredRun): Promise<Progress> {
  const applied = progress.manyNotesAllowed ? await findCards(sql, { runId, state: 'applied' }) : []
  const unused = applied.at(-1)?.operations.some(({ liftsLimit }) => liftsLimit) ?? false
  return { ...noProgress, earlier: notesCounted(progress), manyNotesAllowed: unused }
}
