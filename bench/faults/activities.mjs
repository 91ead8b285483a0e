/*
 * What a writer is doing when a fault strikes. Each activity has:
 * - `step(aim)`: does one piece of work and remembers what was acknowledged. The write that matters goes through `aim`.
 * - `check()`: after the fault, asserts that all that was acknowledged is there, and that the rest is whole or absent.
 * - `warmUps`, where one step is too few to learn how long a write takes on a server that has just started.
 * - `finish()`, where work can be left in the middle: takes it to its end, as the writer would.
 */
import assert from 'node:assert/strict'
import { createHash, randomBytes } from 'node:crypto'
import { sound } from '../../packages/agent-server/test/support/picture.js'
import { eventually } from './stage.mjs'

/** The pieces of work begun, by number. `found` says whether one that was not acknowledged turned out to be stored. */
function journal() {
  const entries = []
  return Object.assign(entries, {
    begin: () => entries[entries.push({ n: entries.length + 1, acknowledged: false }) - 1],
    /** `parts` counts each of the things that the entry writes together. */
    expect(entry, parts) {
      const [count] = parts
      assert(
        count <= 1 && parts.every((part) => part === count),
        `${entry.n} is stored in part or twice: ${parts}`,
      )
      assert(count === 1 || !(entry.acknowledged || entry.stored), `${entry.n} was saved, and is lost`)
      entry.stored = count === 1
      if (entry.aimed && !entry.acknowledged) entry.found ??= entry.stored
    },
    async write(entry, aim, request) {
      entry.aimed = true
      const reply = await aim(request)
      entry.acknowledged = true
      return reply
    },
  })
}

const times = (list, item) => list.filter((each) => each === item).length

async function typing(stage) {
  const entries = journal()
  await stage.send([stage.create('Typed')])
  let editor
  /** As if the browser had lost its cache too, so that nothing is made good by syncing again. */
  const leave = () => (editor?.close(), (editor = undefined))
  async function save() {
    const answer = await Promise.race([editor.save().catch(() => {}), editor.dropped])
    if (answer?.type !== 'saved') throw answer?.error ?? new Error('The socket closed.')
  }
  return {
    entries,
    async step(aim) {
      if (editor?.closes.length > 0) leave()
      editor ??= await stage.editor('Typed')
      try {
        if (!editor.provider.synced) throw editor.signals.at(-1)?.error ?? new Error('The socket closed.')
        const entry = entries.begin()
        editor.type(` a${entry.n} b${entry.n}`)
        await entries.write(entry, aim, save)
      } catch (error) {
        leave()
        throw error
      }
    },
    async check() {
      leave()
      const words = (await stage.paragraphs('Typed'))[0].split(' ')
      for (const entry of entries)
        entries.expect(
          entry,
          [`a${entry.n}`, `b${entry.n}`].map((word) => times(words, word)),
        )
    },
  }
}

/** Three operations on records and text, as one card with a key. */
async function cards(stage) {
  const entries = journal()
  await stage.send([stage.create('Log')])
  const send = ({ n }) => {
    const line = { type: 'text.write', note: stage.ids.Log, where: 'end', text: `Card ${n}.` }
    return stage.send([stage.create(`Left ${n}`), line, stage.create(`Right ${n}`)], `card-${n}`)
  }
  return {
    entries,
    warmUps: 3,
    step(aim) {
      const entry = entries.begin()
      return entries.write(entry, aim, () => send(entry))
    },
    async check() {
      const [titled, log] = [await stage.binder(), await stage.paragraphs('Log')]
      for (const entry of entries) {
        const notes = ['Left', 'Right'].map((side) => titled(`${side} ${entry.n}`))
        const texts = notes.map((found) => found.filter(({ words }) => words === 1))
        entries.expect(entry, [
          ...[...notes, ...texts].map(({ length }) => length),
          times(log, `Card ${entry.n}.`),
        ])
      }
    },
    async finish() {
      for (const entry of entries.filter(({ acknowledged }) => !acknowledged)) await send(entry)
      for (const entry of entries) entry.stored = true
    },
  }
}

/** A run on the server whose card waits for a yes, and which then goes on. */
async function approvals(stage) {
  const entries = journal()
  const allow = ({ id, lines }) =>
    stage.api('POST /api/cards/:card/answer', {
      params: { card: id },
      body: { allow: lines.map(() => true) },
    })
  return {
    entries,
    async step(aim) {
      const entry = entries.begin()
      await stage.send([stage.create(`Spare ${entry.n}`)])
      entry.run = (await stage.start(`Swap #${entry.n}`, { mode: 'suggest' })).run.id
      const run = await stage.halted(entry.run)
      if (run.state !== 'waiting') throw run.error ?? new Error(`The run is ${run.state}.`)
      await entries.write(entry, aim, () => allow(run.cards[0]))
    },
    async check() {
      const titled = await stage.binder()
      for (const entry of entries.filter(({ run }) => run)) {
        const states = entry.stored
          ? ['applied']
          : (await stage.onRun(entry.run)).cards.map(({ state }) => state)
        const parts = [titled(`Swapped ${entry.n}`).length, 1 - titled(`Spare ${entry.n}`).length]
        entries.expect(entry, [...parts, times(states, 'applied')])
      }
    },
    async finish() {
      for (const { id } of await stage.api('GET /api/projects/:project/chats')) {
        const [first] = (await stage.api('GET /api/chats/:chat', { params: { chat: id } })).runs
        await eventually('the run has ended', async () => {
          const run = await stage.halted(first.id)
          if (run.state === 'waiting') await allow(run.cards.at(-1))
          else if (run.state === 'interrupted' || run.state === 'answered')
            await stage.onRun(run.id, 'resume')
          else
            return (
              assert(run.state === 'done' || run.error?.remedy, `a run is ${run.state} for no reason`) ?? true
            )
        })
      }
    },
  }
}

/** A desk session that writes on a branch, and the merge of that. */
async function merges(stage) {
  const entries = journal()
  const merge = ({ id }) =>
    stage.api('POST /api/projects/:project/branches/:branch/merge', { params: { branch: id }, body: {} })
  const rested = (id) =>
    eventually('the job has left “running”', async () => {
      const job = await stage.onJob(id)
      return job.state !== 'running' && job
    })
  return {
    entries,
    async step(aim) {
      const entry = entries.begin()
      await stage.send([stage.create(`Base ${entry.n}`)])
      const body = { message: `Branch #${entry.n}`, task: true }
      entry.job = (await stage.api('POST /api/projects/:project/desks', { body })).id
      const job = await rested(entry.job)
      if (job.state !== 'done') throw job.problem
      await entries.write(entry, aim, () => merge(job.branch))
    },
    async check() {
      const titled = await stage.binder()
      for (const entry of entries.filter(({ job }) => job)) {
        const closed = entry.stored || (await stage.onJob(entry.job)).branch.state === 'merged'
        const appended = (titled(`Base ${entry.n}`)[0].words - 1) / 2
        entries.expect(entry, [titled(`Merged ${entry.n}`).length, appended, Number(closed)])
      }
    },
    async finish() {
      for (const { id } of await stage.api('GET /api/projects/:project/jobs')) {
        let job = await rested(id)
        if (job.state === 'paused') {
          assert(job.problem.remedy, 'a job is paused for no reason')
          job = await stage.onJob(id, 'start').then(() => rested(id))
        }
        assert.equal(job.state, 'done')
        if (job.branch.state === 'open') await merge(job.branch)
      }
      for (const entry of entries.filter(({ job }) => job)) entry.stored = true
    },
  }
}

/** Posts a body that is not JSON, and throws the server's error as `api` does. */
async function post({ server }, path, body, headers) {
  const response = await fetch(`${server.url}/api${path}`, {
    method: 'POST',
    headers: { cookie: server.cookie, ...headers },
    body,
  })
  const reply = await response.json()
  if (!response.ok) throw reply.error
  return reply
}

/** Many short chapters, so that storing them is much of the time. */
async function imports(stage) {
  const entries = journal()
  const chapters = 150
  const book = Array.from({ length: chapters }, (_, at) => `# Chapter ${at + 1}\n\nThe tide ran out.\n`).join(
    '\n',
  )
  return {
    entries,
    warmUps: 2,
    step(aim) {
      const [entry, form] = [entries.begin(), new FormData()]
      form.append('file', new Blob([book]), `Import ${entry.n}.md`)
      return entries.write(entry, aim, () =>
        post(stage, `/workspaces/${stage.workspace}/imports?own=true`, form),
      )
    },
    async check() {
      const { projects } = await stage.api('GET /api/session')
      for (const entry of entries) {
        const found = projects.filter(({ title }) => title === `Import ${entry.n}`)
        for (const { id } of entry.stored ? [] : found) {
          const size = await stage.api('GET /api/projects/:project/export/summary', {
            params: { project: id },
          })
          assert.deepEqual(
            [size.chapters, size.words],
            [chapters, 4 * chapters],
            'an import is stored in part',
          )
        }
        entries.expect(entry, [found.length])
      }
    },
  }
}

/** Sounds of a megabyte that nothing can compress. */
async function uploads(stage) {
  const entries = journal()
  const hash = (bytes) => createHash('sha256').update(bytes).digest('hex')
  return {
    entries,
    step(aim) {
      const [entry, file] = [entries.begin(), sound(1e6)]
      randomBytes(1e6).copy(file, file.length - 1e6)
      entry.hash = hash(file)
      const path = `/projects/${stage.projectId}/assets?name=Noise`
      return entries.write(entry, aim, () =>
        post(stage, path, file, { 'content-type': 'application/octet-stream' }),
      )
    },
    async check() {
      const { records } = await stage.api('GET /api/projects/:project')
      const { url, cookie } = stage.server
      for (const entry of entries) {
        const found = records.filter((record) => record.hash === entry.hash)
        for (const { id } of entry.stored ? [] : found) {
          const response = await fetch(`${url}/api/projects/${stage.projectId}/assets/${id}`, {
            headers: { cookie },
          })
          assert.equal(
            hash(Buffer.from(await response.arrayBuffer())),
            entry.hash,
            'an upload is stored in part',
          )
        }
        entries.expect(entry, [found.length])
      }
    },
  }
}

const makers = { typing, cards, approvals, merges, imports, uploads }

export async function activitiesOn(stage, names) {
  const activities = []
  for (const name of names) activities.push({ name, ...(await makers[name](stage)) })
  return activities
}
