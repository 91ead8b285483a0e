// Lands a fault in the middle of a write, and afterwards has everything checked.
import assert from 'node:assert/strict'
import { setTimeout as delay } from 'node:timers/promises'

export const plainly = (request) => request()

/**
 * Does `target`'s work until `fault` has struck at a random moment of one of its writes, going by how long the last
 * one took. `beside` keeps working all the while. Returns the errors that the writer met.
 */
export async function strike(target, beside, random, fault) {
  const errors = []
  let [struck, over] = [undefined, false]
  const attempt = (activity, aim) =>
    activity.step(aim).catch((error) => {
      if (!struck?.begun || error instanceof assert.AssertionError) throw error
      errors.push(error)
    })
  async function timed(request) {
    const start = performance.now()
    await request()
    if (!struck?.begun) target.took = performance.now() - start
  }
  function aimed(request) {
    const moment = (struck = { begun: false })
    moment.done = delay(random() * target.took).then(() => ((moment.begun = true), fault()))
    return request()
  }

  const others = Promise.all(
    beside.map(async (activity) => {
      while (!over && !struck?.begun) await attempt(activity, plainly).then(() => delay(50))
    }),
  )
  const own = async () => {
    for (let turn = 0; turn < (target.warmUps ?? 1); turn++) await attempt(target, timed)
    await attempt(target, aimed)
    // It was quicker this time, so the fault falls on the next.
    while (!struck.begun) await attempt(target, plainly)
    await struck.done
  }
  await Promise.all([own().finally(() => (over = true)), others])
  return errors
}

export async function checkAll(activities) {
  for (const { name, check } of activities) {
    await check().catch((cause) => Promise.reject(new Error(`The check of ${name} failed.`, { cause })))
  }
}

/** Takes all that was left in the middle to its end, checks once more, and gives a row for each activity. */
export async function conclude({ engine }, activities) {
  for (const { finish } of activities) await finish?.()
  await checkAll(activities)
  return activities.map(({ name, entries, faults = 0 }) => ({
    engine,
    during: name,
    faults,
    'acknowledged, and kept': entries.filter(({ acknowledged }) => acknowledged).length,
    'cut off: whole': entries.filter(({ found }) => found === true).length,
    'cut off: absent': entries.filter(({ found }) => found === false).length,
  }))
}

/** Each error must be one of these codes, with a remedy. An editor that is merely dropped shows that it is offline. */
export function assertClear(errors, ...codes) {
  for (const error of errors) {
    if (error.message === 'The socket closed.') continue
    assert(codes.includes(error.code) && error.remedy, `The writer was told: ${error.code} ${error.message}`)
  }
}
