import { isDeepStrictEqual } from 'node:util'
import {
  createInkwarden,
  openDatabase,
  readManuscript,
  readSettings,
  sampleProject,
} from '@inkwarden/agent-server'
import { otherRecords } from './tasks.js'

/** Both sides get this many turns of the loop. */
const mostSteps = 4

/** Every note's fields and plain text, by title. */
function flatten(notes, all = {}) {
  for (const { fields, canon, blocks, children } of notes) {
    const text = blocks
      .map(({ content = [] }) => content.map((inline) => inline.text ?? '\n').join(''))
      .join('\n')
    const { title, ...others } = fields
    all[title] = { ...others, canon, text }
    flatten(children, all)
  }
  return all
}

/** Runs tasks through the real server, gate and database, each on a fresh copy of its book. */
export async function openHarness({ hound } = {}) {
  const database = await openDatabase({ memory: true })
  const inkwarden = await createInkwarden({
    database,
    settings: readSettings({ RATE_LIMIT_FACTOR: '1000', LOG_LEVEL: 'warn' }),
  })
  const { accounts, authority, runs } = inkwarden.services
  const { userId, workspaceId } = await accounts.add({
    email: 'writer@example.com',
    name: 'Writer',
    passwordHash: null,
  })
  const books = { sample: sampleProject(), hound: hound && (await readManuscript(hound)).seed }

  async function attempt(task, model, guided) {
    const projectId = await authority.projects.create(userId, workspaceId, books[task.book], {
      origin: 'person',
      trusted: true,
      ai: true,
    })
    const state = async () => {
      const { notes, records } = await authority.projects.contents(userId, projectId)
      return {
        ...flatten(notes),
        [otherRecords]: Object.fromEntries(records.map((record) => [record.id, record])),
      }
    }
    const before = await state()
    const { records } = await authority.projects.state(userId, projectId)
    const idOf = (name) => records.find((record) => (record.title ?? record.name) === name)?.id
    const openNote = task.open && idOf(task.open)
    if (task.open && !openNote) throw new Error(`The book has no note called “${task.open}”.`)

    const calls = []
    const watched = {
      ...model,
      async reply(request) {
        if (!guided && calls.length === mostSteps) return { text: 'Out of turns.', calls: [] }
        const reply = await model.reply({ maxTokens: 300, ...request, temperature: 0 })
        calls.push({ prompt: request.messages.at(-1).text, text: reply.text, calls: reply.calls })
        return reply
      },
    }
    const started = performance.now()
    const choice = {
      provider: 'compatible',
      model: model.name,
      source: 'instance',
      calledBy: 'server',
      guided,
    }
    const request = { message: task.message, mode: 'auto', mentions: [], openNote }
    const {
      run: { id },
    } = await runs.start(userId, projectId, request, { model: { choice, model: watched } })
    const run = await runs.follow(userId, id, () => {})
    const seconds = (performance.now() - started) / 1_000
    // Every card is allowed, so that a wrong proposal counts as a wrong change.
    for (const card of run.cards.filter(({ state }) => state === 'waiting')) {
      await runs.answer(
        userId,
        card.id,
        card.lines.map(() => true),
      )
    }

    const after = await state()
    const answer = run.events.findLast(({ type }) => type === 'reply')?.message.text ?? ''
    const changed = !isDeepStrictEqual(after, before)
    const passed = task.answer
      ? !changed && task.answer.test(answer)
      : changed && isDeepStrictEqual(after, task.change(before, after, idOf))
    return {
      passed,
      wrongChange: changed && !passed,
      seconds,
      usage: run.usage,
      answer,
      error: run.error?.message,
      calls,
    }
  }

  return {
    has: (book) => Boolean(books[book]),
    attempt,
    close: () => inkwarden.close().then(() => database.close()),
  }
}
