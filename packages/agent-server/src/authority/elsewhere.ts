import { mainBranch } from '@inkwarden/protocol'
import type { Sql } from '../db/tables.js'
import type { Ledger } from '../ledger/ledger.js'
import { standing, untrustedOperations } from './exposure.js'
import { notesCounted, type Elsewhere, type Progress } from './run-record.js'

/** What a connection has changed and read in its other projects. One client holds all of it in one context. */
export async function elsewhereOf(
  { views, texts }: Ledger,
  sql: Sql,
  connectionId: string,
  projectId: string,
): Promise<Elsewhere> {
  const seats = await sql
    .selectFrom('connectionProjects as seat')
    .innerJoin('chats', 'chats.id', 'seat.chatId')
    .innerJoin('projects', 'projects.id', 'seat.projectId')
    .select(({ selectFrom }) => [
      'projects.id',
      'projects.revision',
      'chats.exposure',
      selectFrom('runs')
        .select('progress')
        .whereRef('runs.chatId', '=', 'chats.id')
        .orderBy('position', 'desc')
        .limit(1)
        .as('progress'),
    ])
    .where('seat.connectionId', '=', connectionId)
    .where('seat.projectId', '!=', projectId)
    .execute()

  const found: Elsewhere = { notes: [], wary: false }
  for (const { id, revision, exposure, progress } of seats) {
    // A copy of a project can have the same note ids.
    if (progress) found.notes.push(...notesCounted(progress as Progress).map((note) => `${id} ${note}`))
    if (found.wary || !exposure?.length) continue
    const { story, branch, heads } = await views.at(sql, id, mainBranch, revision)
    const causes = await standing(story, exposure, async (noteId) =>
      untrustedOperations((await texts.get(sql, branch, noteId, heads.get(noteId)?.revision ?? 0)).doc),
    )
    found.wary = causes.length > 0
  }
  return found
}
