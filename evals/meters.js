import { readFileSync } from 'node:fs'
import { Agent, fetch } from 'undici'

export const wallSeconds = () => performance.now() / 1_000

/** The CPU time of a process on Linux, which other work on the machine does not lengthen. */
export const cpuSecondsOf = (pid) => () => {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ')
  return (Number(fields[11]) + Number(fields[12])) / 100
}

/**
 * A `fetch` that waits for as long as a slow model takes. For each reply whose server reports it, `reuses` gains how
 * many tokens the prompt had, and how many of them came from the cache.
 */
export function modelFetch() {
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 })
  const reuses = []
  async function send(url, init) {
    const response = await fetch(url, { ...init, dispatcher })
    const text = await response.text()
    const [prompt, cached] = ['prompt', 'cached'].map((name) =>
      RegExp(`"${name}_tokens": ?(\\d+)`).exec(text),
    )
    if (prompt && cached) reuses.push({ prompt: Number(prompt[1]), cached: Number(cached[1]) })
    return new Response(text || null, { status: response.status, headers: [...response.headers] })
  }
  return { fetch: send, reuses }
}
