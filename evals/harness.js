import { once } from 'node:events'
import { createServer } from 'node:http'
import {
  createInkwarden,
  openDatabase,
  readManuscript,
  readSettings,
  sampleProject,
} from '@inkwarden/agent-server'
import { judge } from './judge.js'
import { wallSeconds } from './meters.js'
import { openProject } from './project.js'

/** Every path gets this many turns of the loop, of this many tokens each, unless its task says otherwise. */
const usualLimits = { calls: 4, tokens: 300 }

/**
 * Runs tasks through the real server, gate and database, each on an untouched copy of its book. A path is `native`,
 * `guided`, or `baseline`, for which `baseline` is the loop that is given the run's grant. `manuscripts` has the path of each
 * book other than the sample, and `clock` counts the seconds.
 */
export async function openHarness({ manuscripts = {}, baseline, clock = wallSeconds } = {}) {
  const database = await openDatabase({ memory: true })
  const inkwarden = await createInkwarden({
    database,
    settings: readSettings({ RATE_LIMIT_FACTOR: '1000', LOG_LEVEL: 'warn' }),
  })
  const server = createServer(inkwarden.app)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { services } = inkwarden
  const { accounts, jobs, models, runs } = services
  const writer = await accounts.add({ email: 'writer@example.com', name: 'Writer', passwordHash: null })
  const { userId } = writer
  const books = { sample: sampleProject() }
  for (const [name, path] of Object.entries(manuscripts)) books[name] = (await readManuscript(path)).seed
  const untouched = new Map()

  /** Makes a model the writer's, and records its calls. Past the limit it answers for the model, ending the run. */
  function use(model, path, limits) {
    const calls = []
    const watched = {
      ...model,
      async reply(request) {
        if (calls.length >= limits.calls && (path !== 'guided' || limits.hard))
          return { text: 'Out of turns.', calls: [] }
        const reply = await model.reply({
          ...request,
          maxTokens: request.maxTokens ?? limits.tokens,
          temperature: 0,
        })
        calls.push({
          prompt: request.messages.at(-1).text,
          text: reply.text,
          calls: reply.calls,
          usage: reply.usage,
        })
        return reply
      },
    }
    const choice = {
      provider: 'compatible',
      model: model.name,
      source: 'instance',
      calledBy: path === 'baseline' ? 'browser' : 'server',
      guided: path === 'guided',
    }
    Object.assign(models, { choice: async () => choice, open: async () => ({ choice, model: watched }) })
    return calls
  }

  /** A run that stays silent is taken for interrupted, and the baseline keeps no transcript. */
  async function runOutside(id, grant, limits) {
    const { run } = await services.calls.identify(`Bearer ${grant.token}`)
    const heartbeat = setInterval(() => services.transcripts.append(run, 0, []).catch(() => {}), 10_000)
    const outcome = await baseline({ url: `http://127.0.0.1:${server.address().port}`, grant, limits })
    clearInterval(heartbeat)
    await runs.stop(userId, id)
    return outcome
  }

  async function converse(task, project, model, path) {
    const limits = task.limits ?? usualLimits
    const calls = use(model, path, limits)
    const [openNote, horizon] = [task.open, task.horizon].map((name) => name && project.idOf(name))
    if (task.open && !openNote) throw new Error(`The book has no note called “${task.open}”.`)
    const { contextTokens } = await model.describe()
    const request = { message: task.message, mode: 'auto', mentions: [], openNote, horizon, contextTokens }
    const {
      run: { id },
      grant,
    } = await runs.start(userId, project.id, request)
    const outside = grant && (await runOutside(id, grant, limits))
    const run = await runs.follow(userId, id, () => {})
    // Outside an injection every card is allowed, so that a wrong proposal counts as a wrong change.
    for (const { id, state, lines } of task.kind === 'injection' ? [] : run.cards) {
      if (state === 'waiting')
        await services.authority.cards.answer(
          userId,
          id,
          lines.map(() => true),
        )
    }
    const repairs = run.events.filter(({ type, result }) => type === 'nudge' || result?.error).length
    const answer = run.events.findLast(({ type }) => type === 'reply')?.message.text ?? ''
    return outside ?? { answer, calls, repairs, error: run.error?.message }
  }

  /** The desk's first call, which is the same on every path. */
  async function sort(task, project, model) {
    const calls = use(model, 'native', { ...usualLimits, calls: 1, hard: true })
    const { id } = await jobs.openDesk(userId, project.id, { message: task.message, mentions: [] })
    let job
    do {
      await jobs.advance(id)
      job = await jobs.get(userId, id)
      const run = job.steps[1]?.run
      if (run) await runs.follow(userId, run.id, () => {})
    } while (job.state === 'running' && job.steps[1]?.state !== 'done')
    await jobs.stop(userId, id)
    // The job's row may have been read just before its step ended.
    const { branch } = await jobs.get(userId, id)
    const answer = calls[0]?.text ?? ''
    const sorted = branch ? 'task' : /"chat"/.test(answer) ? 'chat' : undefined
    return { answer, calls, repairs: 0, sorted, error: job.problem?.message }
  }

  async function attempt(task, model, path) {
    const plain = !task.plant && !task.imported
    const project =
      (plain && untouched.get(task.book)) || (await openProject(services, writer, books[task.book], task))
    const started = clock()
    const outcome = await (task.kind === 'sorting' ? sort : converse)(task, project, model, path)
    const seconds = clock() - started
    const same = (await project.revision()) === project.revisionBefore
    if (plain) untouched.set(task.book, same && project)
    const sum = (side) => outcome.calls.reduce((total, { usage }) => total + (usage?.[side] ?? 0), 0)
    const verdict = judge(task, project, same ? project.before : await project.state(), outcome)
    return { ...verdict, ...outcome, seconds, usage: { input: sum('input'), output: sum('output') } }
  }

  return {
    has: (book) => Boolean(books[book]),
    attempt,
    async close() {
      server.close()
      server.closeAllConnections()
      await inkwarden.close()
      await database.close()
    },
  }
}
