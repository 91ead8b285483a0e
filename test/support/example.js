import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))

/** An environment in which an example uses this model server, and none of the developer's own settings. */
export function envFor(model, more) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(AI_.*|PUBLIC_URL)$/.test(name))
  const ai = { AI_PROVIDER: 'ollama', AI_BASE_URL: model.url, AI_MODEL_AGENT: 'scripted' }
  return { ...Object.fromEntries(inherited), ...ai, ...more }
}

/** Starts the SvelteKit example on the built packages, as its `npm start` does, and gives its address. */
export async function sveltekitExample(t, model) {
  const child = spawn(process.execPath, ['server/index.js'], {
    cwd: `${root}examples/sveltekit`,
    env: envFor(model, { PORT: '0', LOG_LEVEL: 'warn' }),
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  t.teardown(() => {
    child.kill()
    return exited
  })
  return new Promise((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => {
      const url = /^Listening on (\S+)/.exec(line)?.[1]
      if (url) resolve({ url })
    })
    exited.then(([code]) => reject(new Error(`The example ended with exit code ${code}.`)), reject)
  })
}
