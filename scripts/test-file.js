import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { briefRun } from '../test/support/brief-run.js'
import { root } from './prepare.js'

const limitSeconds = 420

/**
 * Runs one tape file on the built packages and counts its assertions. A file that crashes, hangs or asserts
 * nothing counts as a failure. `report` is what is worth showing: its failures or, without any, its skips.
 */
export async function runTestFile(path, env, signal) {
  const started = performance.now()
  // In its own process group, so that ending it also ends the servers and browsers that it started.
  const detached = process.platform !== 'win32'
  // The app has no build that Node can import, and the Svelte store is compiled by its test.
  const fromSource = /^test\/app\/|\/svelte\//.test(path)
    ? ['--conditions=inkwarden-source', '--import=tsx']
    : []
  const child = spawn(process.execPath, [...briefRun, ...fromSource, path], {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached,
  })
  const closed = once(child, 'close')
  let output = ''
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text) => (output += text))

  const end = () => {
    try {
      process.kill(detached ? -child.pid : child.pid, 'SIGKILL')
    } catch {
      // Nothing was left running.
    }
  }
  const timer = setTimeout(() => {
    output += `\nnot ok - still running after ${limitSeconds} s\n`
    end()
  }, limitSeconds * 1000)
  signal.addEventListener('abort', end)
  child.on('exit', end)
  const [code, killedBy] = await closed
  clearTimeout(timer)
  signal.removeEventListener('abort', end)

  const lines = output.split('\n')
  const skips = lines.filter((line) => /^(ok .*)?# SKIP/.test(line))
  const passed = lines.filter((line) => line.startsWith('ok ') && !skips.includes(line)).length
  let failed = lines.filter((line) => line.startsWith('not ok ')).length
  if (failed === 0 && (code !== 0 || passed + skips.length === 0)) {
    failed = 1
    lines.push(code === 0 ? 'It asserted nothing.' : `It ended with ${killedBy ?? `exit code ${code}`}.`)
  }
  return {
    passed,
    failed,
    skipped: skips.length,
    seconds: (performance.now() - started) / 1000,
    usedDatabase: lines.includes('# on a test database'),
    report: (failed ? withoutPasses(lines) : skips).join('\n').trim(),
  }
}

/** Drops passing assertions, and then the names of tests that have nothing left under them. */
function withoutPasses(lines) {
  return lines
    .filter((line) => !/^(ok |TAP version|1\.\.\d|# on a test database|$)/.test(line))
    .filter(
      (line, index, kept) => !line.startsWith('# ') || (kept[index + 1] && !kept[index + 1].startsWith('# ')),
    )
}
