import { fork } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

export const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url))
export const quantile = (xs, q) => xs.toSorted((a, b) => a - b)[Math.floor(q * (xs.length - 1))]
export const median = (xs) => quantile(xs, 0.5)
export const rotate = (xs, n) => xs.map((_, i) => xs[(i + n) % xs.length])

/** CPU time of this process so far: user + system, all threads (so GC and JIT count). */
export function cpuMs() {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000
}

/** Every file in contestants/ is a contestant. `only` is an optional comma-separated filter. */
export function contestants(only) {
  const all = readdirSync(fromRoot('contestants'))
    .filter((f) => f.endsWith('.mjs'))
    .map((f) => f.slice(0, -4))
  return only ? only.split(',') : all
}

/** Forks a script and waits for its first message. Children exit when the parent disconnects. */
export async function start(script, args = []) {
  const child = fork(fromRoot(script), args, {
    // No inherited keys, proxies or base URLs.
    env: { NODE_ENV: 'production', OPENAI_AGENTS_DISABLE_TRACING: '1', DO_NOT_TRACK: '1' },
  })
  const next = () =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => child.kill('SIGKILL'), 120_000)
      const onExit = () => {
        clearTimeout(timer)
        reject(new Error(`${script} ${args.join(' ')} exited or timed out`))
      }
      child.once('exit', onExit).once('message', (message) => {
        clearTimeout(timer)
        child.off('exit', onExit)
        resolve(message)
      })
    })
  return { ready: await next(), ask: (message) => (child.send(message), next()), stop: () => child.kill() }
}

/** Prints rows as a Markdown table. */
export function report(rows) {
  const keys = Object.keys(rows[0])
  const lines = [keys, keys.map(() => '---'), ...rows.map((row) => keys.map((key) => row[key]))]
  console.log(lines.map((cells) => `| ${cells.join(' | ')} |\n`).join(''))
}
