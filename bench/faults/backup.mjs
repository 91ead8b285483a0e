// Not a fault, but it must not be one: a backup of the embedded database, while the writer goes on.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { promisify } from 'node:util'
import { bin } from '../lib/served.mjs'
import { activitiesOn } from './activities.mjs'
import { withStage } from './stage.mjs'
import { checkAll, plainly } from './strike.mjs'

const megabytes = 60

export function inflict() {
  return withStage({ engine: 'pglite', flags: [] }, async (stage) => {
    const { server } = stage
    const run = (...args) =>
      promisify(execFile)(process.execPath, [bin, ...args, ...server.where], { env: server.env })
    const activities = await activitiesOn(stage, ['uploads', 'typing', 'cards'])
    const [uploads, ...saving] = activities
    for (let count = 0; count < megabytes; count++) await uploads.step(plainly)
    for (const { step } of saving) await step(plainly)

    const file = join(server.folder, 'all.backup')
    const earlier = saving.map(({ entries }) => entries.length)
    const waits = []
    let done = false
    const backedUp = run('backup', file).finally(() => (done = true))
    backedUp.catch(() => {})
    for (let turn = 0; !done && turn < 10_000; turn++) {
      const start = performance.now()
      await saving[turn % saving.length].step(plainly)
      waits.push(performance.now() - start)
      await delay(100)
    }
    await backedUp

    // What was saved while it was written may be in it or not, but only whole.
    for (const [at, { entries }] of saving.entries())
      for (const entry of entries.slice(earlier[at])) entry.acknowledged = false
    await server.stop()
    assert.match((await run('restore', file, '--replace')).stderr, /^Restored 1 account and 1 project/)
    await server.start()
    await checkAll(activities)
    waits.sort((a, b) => a - b)
    return [
      {
        'backup, MB': Math.round(statSync(file).size / 1e6),
        'saves meanwhile': waits.length,
        'median, ms': Math.round(waits[waits.length >> 1]),
        'longest, ms': Math.round(waits.at(-1)),
      },
    ]
  })
}
