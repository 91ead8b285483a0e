import { historyOf } from '@inkwarden/agent-client'
import type { Message, RunEvent, ToolDefinition, ToolResult } from '@inkwarden/protocol/run'
import { expose } from '../authority/exposure.js'
import type { Reading } from '../authority/reading.js'
import type { Sql } from '../db/tables.js'
import { findCards } from '../ledger/cards.js'
import { Marker } from '../tools/marker.js'
import { resultsOf } from '../tools/results.js'
import { eventsOf, latestRuns, runsPerChat, type StoredRun } from './stored-run.js'

/**
 * A chat as its model sees it at the start of the run at a position, or of a new one. Past the limit the older half goes at
 * once: a window that slid with every message would spoil the model server's prompt cache every time.
 */
export async function historyBefore(sql: Sql, chatId: string, before?: number): Promise<Message[]> {
  const { stored } = await sql
    .selectFrom('runs')
    .select((row) => row.fn.countAll<number>().as('stored'))
    .where('chatId', '=', chatId)
    .$if(before !== undefined, (query) => query.where('position', '<', before as number))
    .executeTakeFirstOrThrow()
  const half = runsPerChat / 2
  const dropped = Math.max(0, Math.ceil((stored + 1 - runsPerChat) / half)) * half
  let messages: Message[] = []
  for (const run of await latestRuns(sql, { chatId, before }, stored - dropped)) {
    messages = historyOf([...messages, { role: 'user', text: run.request.sent }], await eventsOf(sql, run))
  }
  return messages
}

/** The results for the calls that a run left waiting, now that their card has been answered or has lapsed. */
export async function answersFor(
  sql: Sql,
  reading: Reading,
  run: StoredRun,
  tools: readonly ToolDefinition[],
): Promise<RunEvent[]> {
  const card = (await findCards(sql, { runId: run.id })).at(-1)
  const events = await eventsOf(sql, run)
  const reply = events.findLast((event) => event.type === 'reply')
  if (!card || !reply) return []
  const results = new Map<string, ToolResult>()
  for (const event of events.slice(events.lastIndexOf(reply))) {
    if (event.type === 'result') results.set(event.result.callId, event.result)
  }
  // A tab may have closed before it could record that its calls were waiting.
  const waiting = reply.message.calls.filter(({ id, name }) =>
    results.has(id)
      ? results.get(id)?.waitingOn === card.id
      : tools.some((tool) => tool.name === name && tool.writes),
  )
  const calls = Math.max(0, ...card.operations.map(({ call }) => call + 1))
  const marker = new Marker(reading, run.id)
  const answers = await resultsOf(marker, card, calls)
  await expose(sql, run.chatId ?? '', marker.found)
  return answers.flatMap((result, call) => {
    const callId = waiting[call]?.id
    return callId === undefined ? [] : { type: 'result', result: { ...result, callId } }
  })
}
