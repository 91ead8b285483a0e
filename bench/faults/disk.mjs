// The disk fills up under the database, the log, a backup and an export, and then has room again.
import assert from 'node:assert/strict'
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { briefRun } from '../../test/support/brief-run.js'
import { account, bin } from '../lib/served.mjs'
import { activitiesOn } from './activities.mjs'
import { withStage } from './stage.mjs'
import { assertClear, checkAll, conclude, plainly } from './strike.mjs'

/** Bytes left free. With little, a table cannot grow. With more, it is the log's next file that does not fit. */
const rooms = [0, 300_000, 15_000_000, 15_000_000]

export async function inflict({ engines }) {
  const rows = []
  for (const engine of engines) {
    const disk = mountDisk()
    if (!disk) return [{ skipped: 'It mounts a small tmpfs, which takes root on Linux.' }]
    // The server's log is on the same disk.
    const stderr = fs.openSync(join(disk.path, 'log'), 'a')
    try {
      rows.push(
        ...(await withStage({ engine, parent: disk.path, stderr }, (stage) => fillUnder(stage, disk))),
      )
    } finally {
      fs.closeSync(stderr)
      disk.unmount()
    }
  }
  return rows
}

function mountDisk() {
  const path = fs.mkdtempSync(join(tmpdir(), 'inkwarden-disk-'))
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=400m', 'tmpfs', path]).status !== 0)
    return fs.rmdirSync(path)
  const filler = join(path, 'filler')
  return {
    path,
    fill(room) {
      const { bavail, bsize } = fs.statfsSync(path)
      execFileSync('fallocate', ['--length', String(bavail * bsize - room), filler])
    },
    free: () => fs.rmSync(filler),
    unmount: () => (execFileSync('umount', ['--lazy', path]), fs.rmdirSync(path)),
  }
}

async function fillUnder(stage, disk) {
  const activities = await activitiesOn(stage, ['uploads', 'typing', 'cards', 'imports'])
  // PostgreSQL stops when its log cannot grow, and cannot start until there is room.
  const codes = stage.postgres ? ['storage_full', 'server_unreachable'] : ['storage_full']
  let stops = 0
  for (const room of rooms) {
    disk.fill(room)
    for (const activity of activities) {
      const error = await untilRefused(activity)
      if (!error) continue
      assertClear([error], ...codes)
      activity.faults = (activity.faults ?? 0) + 1
    }
    if (!(await fetch(`${stage.server.url}/healthz`)).ok) stops++
    disk.free()
    // PostgreSQL may be up, down, or in a recovery that the full disk has already doomed.
    if (stage.postgres) await stage.postgres.halt('SIGQUIT').then(stage.postgres.start)
    await stage.healthy()
    for (const { step } of activities) await step(plainly)
    await checkAll(activities)
    process.stderr.write('.')
  }
  assert.equal(activities[0].faults, rooms.length, 'the disk did not fill')
  assert(stops > 0, 'the log never ran out of room')
  const commands = await writeFiles(stage, disk)
  return [
    ...(await conclude(stage, activities)),
    { engine: stage.engine, during: 'commands', faults: commands },
  ]
}

/** A small write may still fit in a page that is there. */
async function untilRefused({ step }) {
  for (let turn = 0; turn < 25; turn++) {
    const error = await step(plainly).then(
      () => undefined,
      (error) => error,
    )
    if (error) return error
  }
}

/** Each command must fail in words, and leave the file that it would have replaced. Returns how many did. */
async function writeFiles(stage, disk) {
  const { server } = stage
  async function run(args, stdout = 'ignore') {
    const options = { env: server.env, stdio: ['ignore', stdout, 'pipe'], timeout: 120_000 }
    const child = spawn(process.execPath, [...briefRun, bin, ...args, ...server.where], options)
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')])
    return { status, stderr }
  }
  let refusals = 0
  const assertRefused = ({ status, stderr }, why) => {
    assert.equal(status, 1, stderr)
    assert.match(stderr, new RegExp(`^inkwarden: .*${why}.*\n.+\n$`))
    refusals++
  }
  const folder = fs.mkdtempSync(join(disk.path, 'files-'))
  const [earlier, redirected] = [join(folder, 'earlier'), join(folder, 'redirected')]
  const exported = ['export', stage.projectId, '--as', account.email, '--format', 'archive']
  fs.writeFileSync(earlier, 'An earlier file.')

  disk.fill(500_000)
  assertRefused(await run(['backup', earlier]), 'no space left')
  assertRefused(await run([...exported, '--out', earlier]), 'no space left')
  assert.deepEqual(
    [fs.readdirSync(folder), fs.readFileSync(earlier, 'utf8')],
    [['earlier'], 'An earlier file.'],
  )
  const output = fs.openSync(redirected, 'w')
  assertRefused(await run(exported, output), 'no space left')
  fs.closeSync(output)

  if (!stage.postgres) {
    await server.stop()
    // Stopping gives a little back.
    disk.free()
    disk.fill(0)
    assertRefused(await run(['serve', '--port', '0']), 'is full')
  }
  disk.free()
  if (!stage.postgres) await server.start()
  assert.equal((await run(['backup', earlier])).status, 0)
  return refusals
}
