import assert from 'node:assert/strict'
import { setTimeout as pause } from 'node:timers/promises'
import { rotate } from '../lib/harness.mjs'
import { cpuOfChildren } from './cpu.mjs'

/*
 * A row is `{through, feature, work, expect}`, and may have more:
 * - `work(book, given, turn)` is what is timed. Its reply, as text or JSON, must match `expect`.
 * - `before(book, turn)` makes `given`, and `after(book, reply, given)` tidies up. Neither is timed.
 * - `runs` is how many are timed, after `warmUps` that are not.
 * - `selfTimed`: `work` gives the milliseconds itself, and needs no `expect`.
 * - `watched`: meanwhile, someone else keeps making a request that needs the database.
 * - `whole`: it concerns the whole server, so it is timed beside the novel alone.
 * - `on`: the one database that it applies to.
 * - `against`: the features of the floors and rivals to compare it with.
 */

/** Makes rows for one interface. */
export const rowsThrough = (through, usual) => (feature, expect, work, options) => ({
  ...{ through, feature, expect, work },
  ...usual,
  ...options,
})

/** Options for work that takes about a second in a novel, and for the first of its kind after a start. */
export const slow = { runs: 3, warmUps: 0, watched: true }
export const cold = { ...slow, runs: 1, before: ({ server }) => server.restart() }

/** Something that a book needs for some rows, made when the first of them asks. */
export function fixture(make) {
  const made = new WeakMap()
  return (book) => made.get(book) ?? made.set(book, make(book)).get(book)
}

async function longestWait({ api }, working) {
  const ended = working.then(
    () => true,
    () => true,
  )
  let longest = 0
  do {
    const asked = performance.now()
    await api('/session')
    longest = Math.max(longest, performance.now() - asked)
  } while (!(await Promise.race([ended, pause(40)])))
  return longest
}

/** The books take turns. Gives each one's times, and its longest waits if the row is watched. */
export async function time(row, books, cpu) {
  const now = cpu ? cpuOfChildren : () => performance.now()
  const watched = row.watched && !cpu
  const { runs = 20, warmUps = 3, before, work, after, expect } = row
  const taking = row.whole ? books.slice(-1) : books
  const results = Object.fromEntries(taking.map(({ name }) => [name, { times: [], waits: [] }]))
  for (let turn = 0; turn < warmUps + runs; turn++) {
    for (const book of rotate(taking, turn)) {
      const given = await before?.(book, turn)
      const started = now()
      const working = work(book, given, turn).then((reply) => ({ reply, took: now() - started }))
      const [{ reply, took }, wait] = await Promise.all([
        working,
        watched && longestWait(book.server, working),
      ])
      if (!row.selfTimed) {
        const text = typeof reply === 'string' ? reply : JSON.stringify(reply)
        assert.ok(expect.test(text), `${row.feature}, on the ${book.name}, gave ${text.slice(0, 500)}`)
      }
      await after?.(book, reply, given)
      if (turn < warmUps) continue
      results[book.name].times.push(row.selfTimed ? reply : took)
      if (watched) results[book.name].waits.push(wait)
    }
  }
  return results
}
