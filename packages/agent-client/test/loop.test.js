import { historyOf, InkwardenError, runAgent } from '@inkwarden/agent-client'
import { batchingHost } from '@inkwarden/agent-client/mcp'
import { scriptedModel } from '@inkwarden/agent-client/testing'
import test from 'tape'
import { answer, ofType, runOnWire } from './wire.js'

const parameters = { type: 'object', properties: { n: { type: 'integer' } } }
const tools = [
  { name: 'read', description: '', parameters },
  { name: 'write', description: '', parameters, writes: true },
]
const read = (n) => ({ name: 'read', arguments: { n } })
const write = (n) => ({ name: 'write', arguments: { n } })
const never = () => new Promise(() => {})
const errorsOf = (events) => ofType(events, 'result').map(({ result }) => result.error)

/** A run with the tools on a host. `resultOf` is given each call's `n`. */
async function hosted(script, resultOf = () => ({}), options = {}) {
  const sent = []
  const events = []
  const model = scriptedModel(script)
  const host = batchingHost(async (name, given) => {
    sent.push({ name, ...given })
    const numbers = name === 'batch' ? given.calls.map((call) => call.arguments.n) : [given.n]
    return Promise.all(numbers.map(async (n) => ({ text: `Result ${n}`, ...(await resultOf(n)) })))
  })
  const result = await runAgent({
    model,
    host,
    tools,
    prompt: 'Go',
    onEvent: (event) => void events.push(event),
    ...options,
  })
  return { ...result, sent, events, requests: model.requests }
}

test('local tools need no host: values, nothing and errors all become words for the model', async (t) => {
  const results = ['words', { a: 1 }, undefined, new Error('No such city')]
  const execute = async ({ n }) => (results[n] instanceof Error ? Promise.reject(results[n]) : results[n])
  const model = scriptedModel([{ calls: [0, 1, 2, 3].map(read) }, answer])
  const { outcome, text, messages } = await runAgent({
    model,
    prompt: 'Go',
    tools: [{ ...tools[0], execute }],
  })
  t.deepEqual([outcome, text], ['done', 'Cold.'])
  t.deepEqual(
    messages.slice(2, 6).map((result) => [result.text, result.failed]),
    [
      ['words', undefined],
      ['{"a":1}', undefined],
      ['Done, with nothing to report.', undefined],
      ['No such city', true],
    ],
  )
})

test('a run that cannot work fails with the reason, and never rejects', async (t) => {
  const model = scriptedModel([])
  const failure = async (options) => (await runAgent({ model, prompt: 'Go', ...options })).error.message
  t.match(await failure({ tools }), /read has no execute function/)
  t.match(await failure({ tools: [tools[0], tools[0]], host: {} }), /Two tools are named read/)
  t.match(await failure({ prompt: undefined }), /needs a prompt/)
  t.equal(await failure({ model: { ...model, reply: () => Promise.reject(new Error('Oops')) } }), 'Oops')
})

test('the activity follows the work', async (t) => {
  const { events } = await hosted([{ calls: [read(1)] }, answer])
  t.deepEqual(
    events.map((event) => event.activity ?? event.type),
    ['loading', 'reading', 'reply', 'working', 'result', 'reading', 'writing', 'text', 'reply', 'finish'],
  )
})

test('a turn’s writes make one card, more than eight make several, and results keep the calls’ order', async (t) => {
  const calls = [read(0), write(1), read(2), ...[3, 4, 5, 6, 7, 8, 9, 10].map(write)]
  const { sent, requests } = await hosted([{ calls }, answer])
  t.deepEqual(
    sent.map(({ n, calls }) => n ?? calls.map((call) => call.arguments.n)),
    [0, [1, 3, 4, 5, 6, 7, 8, 9], 2, [10]],
  )
  t.notEqual(sent[1].idempotency_key, sent[3].idempotency_key)
  t.deepEqual(
    requests[1].messages.slice(2).map(({ text }) => text),
    calls.map((_, n) => `Result ${n}`),
  )
  t.doesNotMatch(JSON.stringify(requests), /batch/)
})

test('no write runs in a turn with a malformed call, or after a failed card; reads still do', async (t) => {
  const malformed = await hosted([{ calls: [write(1), write('x'), read(2)] }, answer])
  t.deepEqual(malformed.sent, [{ name: 'read', n: 2 }])
  t.deepEqual(errorsOf(malformed.events), ['malformed_call', 'not_run', undefined])

  const nine = Array.from({ length: 9 }, (_, n) => write(n))
  const failed = await hosted([{ calls: nine }, answer], () => ({ error: 'text_not_found' }))
  t.deepEqual([failed.sent.length, errorsOf(failed.events).at(-1), failed.outcome], [1, 'not_run', 'done'])
})

test('a card that must wait ends the run, and its answer replaces the result when the run goes on', async (t) => {
  const { outcome, events, sent } = await hosted([{ calls: [write(1), read(2)] }], () => ({
    waitingOn: 'card',
  }))
  const [waiting, later] = ofType(events, 'result').map(({ result }) => result)
  t.deepEqual([outcome, sent.length, later.error], ['waiting', 1, 'not_run'])

  const allowed = { type: 'result', result: { callId: waiting.callId, text: 'Allowed' } }
  const messages = historyOf([{ role: 'user', text: 'Go' }], [...events, allowed])
  const { requests } = await hosted([answer], undefined, { messages, prompt: undefined })
  t.deepEqual(
    requests[0].messages.map(({ text }) => text),
    ['Go', '', 'Allowed', later.text],
  )
})

test('a result whose fault is the run’s stops it with that reason', async (t) => {
  const locked = await hosted([{ calls: [write(1), read(2)] }], () => ({
    error: 'locked',
    text: 'It is locked.',
  }))
  t.deepEqual(
    [locked.outcome, locked.error.code, locked.error.message],
    ['failed', 'locked', 'It is locked.'],
  )
  t.deepEqual(errorsOf(locked.events), ['locked', 'not_run'])
  t.equal((await hosted([{ calls: [read(1)] }], () => ({ error: 'run_over' }))).outcome, 'stopped')
})

test('calls that the host finds malformed count toward the two chances; a missed quote does not', async (t) => {
  const script = (_, n) => (n < 5 ? { calls: [write(n)] } : answer)
  t.equal((await hosted(script, () => ({ error: 'bad_request' }))).requests.length, 3)
  t.equal((await hosted(script, () => ({ error: 'text_not_found' }))).outcome, 'done')
})

test('at maxSteps, or when its answer runs out of room, a run is capped and can go on', async (t) => {
  const stepped = await hosted((_, n) => ({ calls: [read(n)] }), undefined, { maxSteps: 4 })
  t.deepEqual([stepped.outcome, stepped.requests.length, stepped.sent.length], ['capped', 4, 4])
  const { outcome, error, messages } = await hosted([{ text: 'It was a', cutOff: true }])
  t.deepEqual([outcome, error.code], ['capped', 'cut_off'])
  const { requests } = await hosted([answer], undefined, { messages, prompt: undefined })
  t.match(requests[0].messages.at(-1).text, /Go on/)
})

test('Stop closes the model’s stream, and keeps the words and the cost so far', async (t) => {
  for (const provider of ['ollama', 'compatible']) {
    const stop = new AbortController()
    let closed
    const script = (request) => ((closed = request.closed), { text: 'Once', hold: never() })
    const onEvent = ({ type }) => (type === 'text' ? stop.abort() : type === 'finish' && closed)
    const { outcome, messages, usage } = await runOnWire(script, { provider, signal: stop.signal, onEvent })
    t.deepEqual([outcome, messages.at(-1).text], ['stopped', 'Once'])
    t.ok(usage.input > 0 && usage.output > 0)
  }
})

test('Stop does not wait for a tool or a model that ignores it', async (t) => {
  const stop = new AbortController()
  const hang = () => (stop.abort(), never())
  const { outcome, events } = await hosted([{ calls: [read(1), read(2)] }], hang, { signal: stop.signal })
  t.deepEqual([outcome, errorsOf(events)], ['stopped', ['call_interrupted', 'not_run']])

  const again = new AbortController()
  t.equal(
    (await hosted(() => (again.abort(), never()), undefined, { signal: again.signal })).outcome,
    'stopped',
  )
  t.equal((await hosted([answer], undefined, { signal: AbortSignal.abort() })).requests.length, 0)
})

test('a reply’s calls wait for the listener, and do not run if it fails', async (t) => {
  const order = []
  const slow = async ({ type }) =>
    type === 'reply' && order.push(await new Promise((done) => setImmediate(done, 'stored')))
  await hosted([{ calls: [write(1)] }, answer], () => void order.push('ran'), { onEvent: slow })
  t.deepEqual(order, ['stored', 'ran', 'stored'])

  const full = async ({ type }) =>
    type === 'reply' && Promise.reject(new InkwardenError('storage_full', 'Full.'))
  const { sent, error } = await hosted([{ calls: [write(1)] }], undefined, { onEvent: full })
  t.deepEqual([sent, error.code], [[], 'storage_full'])
  t.equal((await hosted([answer], undefined, { onEvent: full })).outcome, 'failed')
})

test('a document that came with the request is not given again, until something has been written', async (t) => {
  const { events } = await hosted(
    [{ calls: [read(1), read(2)] }, { calls: [write(3)] }, { calls: [read(1)] }, { text: 'Done.' }],
    undefined,
    { prompt: '<document>\nResult 1\n</document>\n\nIs Result 2 like it?' },
  )
  const [enclosed, quoted, , again] = ofType(events, 'result').map(({ result }) => result.text)
  t.match(enclosed, /^That came with the request/)
  t.equal(quoted, 'Result 2')
  t.match(again, /^Result 1/)
})
