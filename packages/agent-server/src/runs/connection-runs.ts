import { randomUUID } from 'node:crypto'
import { limits, type Connection } from '@inkwarden/protocol'
import { accessOf } from '../accounts/access.js'
import { mayUseAi } from '../authority/permission.js'
import { noProgress } from '../authority/run-record.js'
import type { Sql } from '../db/tables.js'
import { latestRuns, storeRun, type StoredRun } from './stored-run.js'

/** An outside client's context is unknown, so it gets whole pages. */
const outsideContextTokens = 200_000
const idleMilliseconds = limits.connectionIdleMinutes * 60_000

/** A connection's calls form one run until it has been idle for a while, or the person undoes that run. */
export async function connectionRun(sql: Sql, connection: Connection): Promise<StoredRun> {
  const [run] = await latestRuns(sql, { connectionId: connection.id }, 1)
  if (!run || !isOpen(run)) return sql.transaction().execute((sql) => openRun(sql, connection))
  // Most calls only read, and are spared a write.
  if (Date.now() - run.activeAt.getTime() > 5_000) {
    await sql.updateTable('runs').set({ activeAt: new Date() }).where('id', '=', run.id).execute()
  }
  return run
}

function isOpen(run: StoredRun): boolean {
  return (
    run.state === 'running' && run.chatId !== null && Date.now() - run.activeAt.getTime() < idleMilliseconds
  )
}

async function openRun(sql: Sql, connection: Connection): Promise<StoredRun> {
  const { id: connectionId, userId, projectId, name, mode } = connection
  mayUseAi(await accessOf(sql, userId, projectId))
  await sql.selectFrom('connections').select('id').where('id', '=', connectionId).forNoKeyUpdate().execute()
  const [previous] = await latestRuns(sql, { connectionId }, 1)
  if (previous && isOpen(previous)) return previous
  return storeRun(sql, name, {
    projectId,
    chatId: previous?.chatId ?? randomUUID(),
    userId,
    connectionId,
    mode,
    model: name,
    place: 'outside',
    request: { message: '', mentions: [], sent: '', shortened: [], contextTokens: outsideContextTokens },
    progress: noProgress,
  })
}
