import { execFile } from 'node:child_process'
import { register } from 'node:module'
import { setImmediate as settled } from 'node:timers/promises'
import { promisify } from 'node:util'
import { InkwardenError } from '@inkwarden/agent-client'
import { scriptedModel } from '@inkwarden/agent-client/testing'
import test from 'tape'

const hook = new URL('runes-hook.js', import.meta.url)
register(hook)
const { Chat, createChat } = await import('@inkwarden/agent-client/svelte')
const { watch } = await import('./watch.svelte.js')

const usage = { input: 10, output: 2 }
const words = (text) => ({ type: 'text', text })
const reply = (text, calls = []) => ({ type: 'reply', message: { role: 'assistant', text, calls }, usage })
const shown = (turn) =>
  turn.transcript.parts.map((part) => part.text ?? `${part.call.name}: ${part.result?.text}`)

async function idle(chat) {
  while (chat.busy) await settled()
}

/** A backend with one run, which goes on elsewhere unless it is given a `loop`. */
function oneRun(loop) {
  const stored = { id: 'a', message: 'Hello', state: 'running', events: [] }
  const record = (after) => ({ ...stored, events: stored.events.slice(after), length: stored.events.length })
  const backend = {
    stored,
    record,
    reads: [],
    start: async () => ({ run: record(0), loop }),
    resume: async () => ({ run: record(0), loop }),
    async read(_, after) {
      backend.reads.push(after)
      return record(after)
    },
    stop: async () => (stored.state = 'stopped'),
  }
  return backend
}

test('a model and tools make a chat that remembers its turns', async (t) => {
  const model = scriptedModel([
    { calls: [{ name: 'tide', arguments: {} }] },
    { text: 'At six.' },
    { text: 'Yes.' },
  ])
  const tide = {
    name: 'tide',
    description: 'High tide',
    parameters: { type: 'object' },
    execute: () => '06:00',
  }
  const chat = createChat({ model, tools: [tide] })

  const turn = await chat.send('When is high tide?')
  t.equal(await chat.send('Too soon'), undefined, 'a busy chat takes no message')
  await idle(chat)
  t.deepEqual(shown(turn), ['tide: 06:00', 'At six.'])
  t.equal(turn.state, 'done')

  await chat.send('Sure?')
  await idle(chat)
  t.deepEqual(
    model.requests[2].messages.map(({ text }) => text),
    ['When is high tide?', '', '06:00', 'At six.', 'Sure?'],
  )
})

test('a failed run keeps its error and can be resumed without a second message', async (t) => {
  const model = scriptedModel((_, index) => {
    if (index === 0) throw new InkwardenError('model_unreachable', 'Nothing answers.')
    return { text: 'Back.' }
  })
  const chat = createChat(() => ({ model }))
  const turn = await chat.send('Hello')
  await idle(chat)
  t.deepEqual([turn.state, turn.error.code, chat.error], ['failed', 'model_unreachable', undefined])

  await chat.resume(turn)
  await idle(chat)
  t.deepEqual([turn.state, turn.error, shown(turn), chat.turns.length], ['done', undefined, ['Back.'], 1])
  t.equal(model.requests[1].messages.length, 1)
})

test('Stop ends a run here and keeps its words', async (t) => {
  const reply = ({ onEvent }) => new Promise(() => onEvent(words('Once upon')))
  const chat = createChat({ model: { ...scriptedModel([]), reply } })
  const turn = await chat.send('Begin')
  while (turn.transcript.parts.length === 0) await settled()
  await chat.stop()
  t.deepEqual([turn.state, shown(turn), chat.busy], ['stopped', ['Once upon'], false])
})

test('a token wakes only what reads its text', async (t) => {
  let emit
  const chat = new Chat(oneRun(({ onEvent }) => new Promise(() => (emit = onEvent))))
  const turn = await chat.send('Hello')
  emit(words('a'))
  const outline = watch(t, () => [
    chat.busy,
    chat.turns.map(({ state, transcript }) => [state, [...transcript.parts]]),
  ])
  const text = watch(t, () => turn.transcript.parts[0].text)
  for (const letter of 'bcd') {
    await settled()
    emit(words(letter))
  }
  await settled()
  t.deepEqual(text, ['a', 'ab', 'abc', 'abcd'])
  t.equal(outline.length, 1)
})

test('a run elsewhere is followed by position, with each event shown once', async (t) => {
  const backend = oneRun()
  const chat = new Chat(backend)
  const turn = await chat.send('Hello')
  backend.stored.events.push(words('<call>'), { type: 'retract' }, words('Let me '))
  const early = backend.record(0)
  await Promise.all([chat.refresh('a'), chat.refresh('a'), chat.refresh('a')])
  t.deepEqual(backend.reads, [0], 'signals that come together share a read')

  const result = (text, more) => ({ type: 'result', result: { callId: 'c', text, ...more } })
  backend.stored.events.push(reply('Let me look.', [{ id: 'c', name: 'read', arguments: {} }]))
  backend.stored.events.push(result('waiting', { waitingOn: 'card' }), result('allowed'), reply('Done.'))
  backend.stored.state = 'done'
  await chat.refresh('a')
  chat.load([backend.record(0)])
  chat.load([early])
  t.deepEqual(backend.reads, [0, 3])
  t.deepEqual([turn.state, shown(turn)], ['done', ['Let me look.', 'read: allowed', 'Done.']])
  t.deepEqual(turn.transcript.usage, { input: 20, output: 4 })
})

test('a refusal adds no turn and says why', async (t) => {
  const start = () => Promise.reject(new InkwardenError('rate_limited', 'Too many.'))
  const chat = new Chat({ ...oneRun(), start })
  t.equal(await chat.send('Hello'), undefined)
  t.deepEqual([chat.turns, chat.error.code, chat.pending, chat.busy], [[], 'rate_limited', undefined, false])
})

test('Stop while the backend is accepting a run stops that run', async (t) => {
  const chat = new Chat(oneRun())
  const sent = chat.send('Hello')
  t.equal(chat.pending, 'Hello')
  await chat.stop()
  await idle(chat)
  t.equal((await sent).state, 'stopped')
})

test('a loop that loses its backend still shows how it ended', async (t) => {
  const error = new InkwardenError('server_unreachable', 'No answer.')
  const loop = async ({ onEvent }) => {
    onEvent(words('Half'))
    onEvent({ type: 'finish', outcome: 'failed', error: error.toJSON() })
  }
  const chat = new Chat({ ...oneRun(loop), read: () => Promise.reject(error) })
  const turn = await chat.send('Hello')
  await idle(chat)
  t.deepEqual([turn.state, turn.error.code, shown(turn)], ['failed', 'server_unreachable', ['Half']])
})

test('compiled for the server, a chat needs no browser, no options and no other chat', async (t) => {
  const script = `
    import { register } from 'node:module'
    register(${JSON.stringify(hook)})
    const { createChat } = await import('@inkwarden/agent-client/svelte')
    const [one, other] = [1, 2].map(() => createChat(() => window.options))
    one.load([{ id: 'a', message: 'Hello', state: 'done', events: [{ type: 'text', text: 'Hi' }], length: 1 }])
    console.log(JSON.stringify([one.turns[0].transcript.parts[0].text, other.turns, other.busy, other.error]))`
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [...process.execArgv, '--input-type=module', '--eval', script],
    { env: { ...process.env, RUNES_FOR: 'server' } },
  )
  t.deepEqual(JSON.parse(stdout), ['Hi', [], false, null])
})
