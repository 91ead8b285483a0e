import { mainBranch, type Exposure, type Story } from '@inkwarden/protocol'
import type * as Y from 'yjs'
import type { Sql } from '../db/tables.js'
import type { Draft } from '../ledger/draft.js'
import { newEntryId } from '../ledger/entries.js'
import { readFlow } from '../text/document.js'
import { stretchesOf } from '../text/flow.js'
import { originOf } from '../text/suggestions.js'
import type { Elsewhere, RunRecord } from './run-record.js'

/*
 * A chat's exposure lists the untrusted text that it has been given: the id of a record, or `NOTE/OP/FOOTPRINT` for
 * what one operation suggested. The list only grows. Whether an item still counts is read from the story, so
 * vouching lifts it in every chat at once, and undoing that brings it back.
 */

/** An operation's id is stamped on the words it writes, so they carry this wherever they go. No other id has a hyphen. */
const untrustedPrefix = 'u-'

export const operationId = (trusted: boolean): string => (trusted ? '' : untrustedPrefix) + newEntryId()

/** Its words are still only suggested; it only suggests cutting words; or its words are part of the text. */
type Footprint = 'pending' | 'cutting' | 'settled'
const firstToCount: Footprint[] = ['pending', 'cutting', 'settled']

/** The untrusted operations that show in a text. */
export function untrustedOperations(doc: Y.Doc): Map<string, Footprint> {
  const found = new Map<string, Footprint>()
  const add = (op: string | undefined, footprint: Footprint): void => {
    if (!op?.startsWith(untrustedPrefix)) return
    found.set(op, firstToCount.find((each) => each === footprint || each === found.get(op)) as Footprint)
  }
  for (const { format } of stretchesOf(readFlow(doc))) {
    const { authored, insertion, deletion } = format.attrs
    add(authored?.op, insertion ? 'pending' : 'settled')
    add(deletion && originOf(deletion.id), 'cutting')
  }
  return found
}

export async function exposureOf(sql: Sql, chatId: string | null): Promise<string[]> {
  if (chatId === null) return []
  const chat = await sql.selectFrom('chats').select('exposure').where('id', '=', chatId).executeTakeFirst()
  return chat?.exposure ?? []
}

/** Stands for what a connection read in another project. No record has it as its id. */
const readElsewhere = 'elsewhere'

/** A chat's exposure, with what its connection has read in other projects. */
export async function wholeExposureOf(
  sql: Sql,
  chatId: string | null,
  elsewhere: Elsewhere | undefined,
): Promise<string[]> {
  return [...(await exposureOf(sql, chatId)), ...(elsewhere?.wary ? [readElsewhere] : [])]
}

/** Call it in a transaction, and commit before the text leaves the server. A chat's own suggestions add nothing. */
export async function expose(sql: Sql, chatId: string, items: ReadonlySet<string>): Promise<void> {
  if (items.size === 0) return
  const opOf = (item: string): string => item.split('/')[1] ?? ''
  const ops = [...items].map(opOf).filter(Boolean)
  const own =
    ops.length === 0
      ? []
      : await sql
          .selectFrom('entries')
          .innerJoin('cards', 'cards.id', 'entries.cardId')
          .innerJoin('runs', 'runs.id', 'cards.runId')
          .select('entries.id')
          .where('entries.id', 'in', ops)
          .where('runs.chatId', '=', chatId)
          .execute()
  const { exposure } = await sql
    .selectFrom('chats')
    .select('exposure')
    .where('id', '=', chatId)
    .forNoKeyUpdate()
    .executeTakeFirstOrThrow()
  const fresh = [...items].filter((item) => !own.some(({ id }) => id === opOf(item)))
  await sql
    .updateTable('chats')
    .set({ exposure: JSON.stringify([...new Set([...(exposure ?? []), ...fresh])]) })
    .where('id', '=', chatId)
    .execute()
}

type OperationsIn = (noteId: string) => Promise<ReturnType<typeof untrustedOperations>>

/** What of an exposure still counts. Text that was deleted or rejected does: the chat has read it all the same. */
export async function standing(
  story: Story,
  exposure: readonly string[],
  operationsIn: OperationsIn,
): Promise<Exposure[]> {
  const causes = new Map<string, Exposure>()
  for (const item of exposure) {
    const [id = '', op, footprint] = item.split('/')
    const record = story.records.get(id)
    const written = record && op ? (await operationsIn(id)).get(op) : undefined
    // A cut leaves no trace either way, and brought no words of its own.
    if (op ? written === 'settled' || (footprint === 'cutting' && !written) : record?.trusted) continue
    const cause: Exposure =
      !record || (op && !written)
        ? { cause: item === readElsewhere ? 'elsewhere' : 'gone' }
        : record.type === 'comment'
          ? { cause: 'comment', noteId: record.note }
          : record.type === 'note'
            ? { cause: op ? 'suggestion' : 'note', noteId: id }
            : { cause: 'record' }
    causes.set(`${cause.cause} ${cause.noteId}`, cause)
  }
  return [...causes.values()]
}

/** Tells the gate whether a run is wary. It is read inside the commit, so no write can slip past a read that came first. */
export async function weighExposure(draft: Draft, run: RunRecord): Promise<void> {
  const { story, branch } = draft.base
  const exposure = await wholeExposureOf(draft.sql, run.chatId, run.progress.elsewhere)
  const causes = await standing(story, exposure, async (noteId) =>
    untrustedOperations((await draft.committed(noteId)).doc),
  )
  // On a branch nobody accepts anything before the merge.
  const unmerged = branch.id !== mainBranch && exposure.some((item) => item.includes('/'))
  run.progress.wary = causes.length > 0 || unmerged
}
