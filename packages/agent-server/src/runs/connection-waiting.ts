import { z } from 'zod'
import type { Database } from '../db/database.js'
import { findCards, stateOf, type StoredCard } from '../ledger/cards.js'
import { checkId, notFound } from '../story/parse.js'

/** Clients commonly give up on a call after 60 seconds. */
const mostSeconds = 50

/** Only outside clients have it: a loop's run stops at a card and is resumed. */
export const waitForApproval = {
  name: 'wait_for_approval',
  description:
    'Wait for the writer to answer a card, and get the outcome. Give them its link first. This approves nothing.',
  input: z.object({
    card: z.string().trim().describe('The id that a change was held with'),
    seconds: z
      .number()
      .min(0)
      .default(25)
      .describe(`How long to wait: 25 by default, ${mostSeconds} at most`),
  }),
}

/** A card of this connection's, once it has been answered, the time is up or `signal` aborts. */
export async function awaitAnswer(
  { sql, bus }: Database,
  connectionId: string,
  wanted: z.output<typeof waitForApproval.input>,
  signal?: AbortSignal,
): Promise<StoredCard> {
  const { id, runId } = await sql
    .selectFrom('cards')
    .innerJoin('runs', 'runs.id', 'cards.runId')
    .select(['cards.id', 'cards.runId'])
    .where('cards.id', '=', checkId(wanted.card, 'card'))
    .where('runs.connectionId', '=', connectionId)
    .executeTakeFirstOrThrow(() => notFound('card'))

  let over = wanted.seconds === 0 || signal?.aborted
  let wake = (): void => undefined
  const giveUp = (): void => {
    over = true
    wake()
  }
  const timer = setTimeout(giveUp, Math.min(wanted.seconds, mostSeconds) * 1_000)
  signal?.addEventListener('abort', giveUp)
  const unsubscribe = bus.subscribe((message) => {
    if (message.type === 'gap' || (message.type === 'run' && message.runId === runId)) wake()
  })
  try {
    for (;;) {
      const woken = new Promise<void>((resolve) => (wake = resolve))
      const [card] = await findCards(sql, { id })
      if (!card) throw notFound('card')
      if (over || stateOf(card) !== 'waiting') return card
      await woken
      // Nobody is listening, and the server may be closing its database.
      if (signal?.aborted) return card
    }
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', giveUp)
    unsubscribe()
  }
}
