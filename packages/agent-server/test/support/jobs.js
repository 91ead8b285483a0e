export const call = (name, given) => ({ name, arguments: given })

/** A promise with its own `resolve`. */
export function promised() {
  let resolve
  return Object.assign(new Promise((settle) => (resolve = settle)), { resolve })
}

export const lastUserText = ({ messages }) => messages.findLast(({ role }) => role === 'user').content

/**
 * A script for `modelServer`. `sort` and `plan` answer the desk's forms. Any other key is a request, and holds its
 * turns: each a list of calls, a turn, or a function that gives one. After those it says that it is done.
 */
export function director({ sort, plan, ...requests }) {
  return (body) => {
    const text = lastUserText(body)
    if (body.format) return (body.format.properties.phases ? plan : sort)(text)
    const turns = requests[text.split(/(?:<\/document>|^I have .* open\.)\n\n/m).at(-1)] ?? []
    const turn = turns[body.messages.filter(({ role }) => role === 'assistant').length] ?? { text: 'Done.' }
    return Array.isArray(turn) ? { calls: turn } : typeof turn === 'function' ? turn() : turn
  }
}

/** The ways a test acts on the jobs of a `book`. */
export function jobsOf(b) {
  const on = (job, method, path = '', more) =>
    b.api(`${method} /api/jobs/:job${path}`, { params: { job }, ...more })
  return {
    on,

    /** Has a run plan a job, after doing `first`. */
    async plan(mode, steps, first) {
      const run = await b.run(mode)
      await first?.(run)
      await run.call('plan_job', { title: 'Weather', steps })
      await run.finish()
      return (await b.api('GET /api/projects/:project/jobs'))[0]
    },

    /** The job, once it is in a state or passes a test. */
    async until(id, wanted) {
      let changed
      const unsubscribe = b.server.database.bus.subscribe(() => changed.resolve())
      try {
        for (;;) {
          changed = promised()
          const job = await on(id, 'GET')
          if (typeof wanted === 'string' ? job.state === wanted : wanted(job)) return job
          if (job.state === 'paused') throw new Error(`The job paused: ${job.problem?.message}`)
          await changed
        }
      } finally {
        unsubscribe()
      }
    },
  }
}
