import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { briefRun } from '../../../../test/support/brief-run.js'
import { scratchFolder } from './folder.js'

const checkoutBin = fileURLToPath(new URL('../../../../bin/inkwarden.js', import.meta.url))
const home = scratchFolder()
/** Only under `npm test`, since benchmarks start the command this way too. */
const flags = briefRun.filter((flag) => process.execArgv.includes(flag))

/**
 * Starts the real command line, with none of this shell's settings and a home of its own. `done` gives
 * `{code, stdout, stderr}`, and `printed(pattern)` waits for either stream to match. `shell` is a line of `sh` that
 * runs it as `"$@"`.
 */
export function startCli(args, { input = '', env = {}, cwd = home, bin = checkoutBin, shell } = {}) {
  const { PATH, SystemRoot, NODE_OPTIONS } = process.env
  const command = [process.execPath, ...flags, bin, ...args]
  const [program, ...rest] = shell ? ['sh', '-c', shell, 'sh', ...command] : command
  const child = spawn(program, rest, {
    cwd,
    env: { PATH, SystemRoot, NODE_OPTIONS, HOME: home, LOCALAPPDATA: home, ...env },
  })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
      child.emit('output')
    })
  }
  child.stdin.on('error', () => {}).end(input)
  const done = once(child, 'close').then(([code]) => ({ code, ...output }))

  async function printed(pattern) {
    for (let ended = false; ; ended = await Promise.race([once(child, 'output').then(() => false), done])) {
      const match = pattern.exec(output.stdout + output.stderr)
      if (match) return match
      if (ended) throw new Error(`inkwarden ${args[0]} never printed ${pattern}:\n${output.stderr}`)
    }
  }

  return { done, printed, kill: (signal) => (child.kill(signal), done) }
}

export function cli(args, options) {
  return startCli(args, options).done
}

/** `inkwarden serve` on a free port, once it is listening. */
export async function serveCli(args, options) {
  const server = startCli(['serve', '--port', '0', ...args], options)
  const [, url] = await server.printed(/running at (\S+)\n/)
  return { ...server, url }
}
