import test from 'tape'
import {
  answer,
  callDelta,
  calling,
  delta,
  ended,
  eventStream,
  ofType,
  oslo,
  runOnWire,
  shown,
  trickle,
} from './wire.js'

const rome = { city: 'Rome' }
const json = JSON.stringify
const never = new Promise(() => {})

const assemblies = {
  'calls with no index': [
    callDelta({ id: 'a' }, 'wx', '{"city":'),
    callDelta({ id: 'b' }, 'wx', '{"city":'),
    callDelta({ id: 'a' }, undefined, '"Oslo"}'),
    callDelta({}, undefined, '"Rome"}'),
  ],
  'every call at index 0': [
    callDelta({ index: 0, id: 'a' }, 'wx', json(oslo)),
    callDelta({ index: 0, id: 'b' }, 'wx', '{"city":'),
    callDelta({ index: 0, id: '' }, '', '"Rome"}'),
  ],
  'calls with no id': [callDelta({ index: 0 }, 'wx', json(oslo)), callDelta({ index: 0 }, 'wx', json(rome))],
  'calls that share an id': [
    callDelta({ index: 0, id: 'a' }, 'wx', json(oslo)),
    callDelta({ index: 0, id: 'a' }, 'wx', json(rome)),
  ],
  'calls that are interleaved by index': [
    callDelta({ index: 0, id: 'a' }, 'wx', ''),
    callDelta({ index: 1, id: 'b' }, 'wx', ''),
    callDelta({ index: 0 }, undefined, json(oslo)),
    callDelta({ index: 1 }, undefined, json(rome)),
  ],
  'a name repeated on every delta': [
    callDelta({ index: 0, id: 'a' }, 'wx', '{"city":'),
    callDelta({ index: 0, id: 'a' }, 'wx', '"Oslo"}'),
    callDelta({ index: 0, id: 'a' }, 'wx', ''),
    callDelta({ index: 1, id: 'b' }, 'wx', json(rome)),
  ],
  'an empty finish reason on middle chunks': [
    callDelta({ index: 0, id: 'a' }, 'wx', json(oslo)),
    delta({}, ''),
    callDelta({ index: 1, id: 'b' }, 'wx', json(rome)),
  ],
}

for (const [kind, frames] of Object.entries(assemblies)) {
  test(`${kind} make two calls, each with its own result`, async (t) => {
    const { ran, requests, text } = await runOnWire([ended(...frames), answer])
    const [, asked, ...results] = requests[1].messages
    const ids = asked.tool_calls.map(({ id }) => id)
    t.deepEqual(ran, [oslo, rome])
    t.equal(new Set(ids).size, 2)
    t.deepEqual(
      results.map((result) => [result.tool_call_id, result.content]),
      ids.map((id, index) => [id, `Report ${index + 1}`]),
    )
    t.equal(text, 'Cold.')
  })
}

test('finish reason "stop" beside calls goes on, and the server gets its own id back', async (t) => {
  const { requests, outcome, messages } = await runOnWire([calling('wx', json(oslo)), answer])
  t.equal(outcome, 'done')
  t.equal(requests[1].messages[1].tool_calls[0].id, 'a')
  t.match(messages[1].calls[0].id, /^[a-z0-9]{9}$/)
})

test('chunks with no choice are read for their usage', async (t) => {
  const usage = { prompt_tokens: 70, completion_tokens: 3 }
  const frames = [
    {},
    { choices: null },
    delta({ content: null }),
    delta({ content: 'Hi' }, 'stop'),
    { choices: [], usage },
  ]
  const result = await runOnWire([{ frames }])
  t.deepEqual([result.text, result.usage], ['Hi', { input: 70, output: 3 }])
})

test('keep-alive comments, CRLF and characters split between reads', async (t) => {
  const body = eventStream(
    ': PROCESSING\r\n\r\n',
    `data: ${json(delta({ content: '雨 🌧' }))}\r\n\r\n`,
    'data: [DONE]',
  )
  const { text, events } = await runOnWire([body], { model: { fetch: trickle } })
  t.deepEqual([text, shown(events)], ['雨 🌧', '雨 🌧'])
  const native = await runOnWire([{ text: '雨 🌧' }], { provider: 'ollama', model: { fetch: trickle } })
  t.equal(native.text, '雨 🌧')
})

test('either terminator is enough, even if the connection stays open', async (t) => {
  t.equal((await runOnWire([{ frames: [delta({ content: 'A' }), '[DONE]'], hold: never }])).outcome, 'done')
  t.equal((await runOnWire([{ frames: [delta({ content: 'A' }, 'stop')] }])).outcome, 'done')
})

test('with a missing terminator or an unreadable frame, no tool runs', async (t) => {
  const call = callDelta({ index: 0, id: 'a' }, 'wx', json(oslo))
  const native = { message: { tool_calls: [{ function: { name: 'wx', arguments: oslo } }] }, done: false }
  for (const [turn, provider] of [
    [{ frames: [call] }],
    [{ frames: [native] }, 'ollama'],
    [eventStream(`data: ${json(call)}\n\n`, 'data: {"choi\n\n', 'data: [DONE]\n\n')],
  ]) {
    const { ran, error } = await runOnWire([turn], { provider })
    t.deepEqual([ran, error.code], [[], 'model_interrupted'])
  }
})

test('an error inside a 200 fails the run with its words, in every form', async (t) => {
  for (const [turn, provider] of [
    [{ frames: [{ error: { code: 502, message: 'GPU fell over' }, choices: [] }] }],
    [{ frames: [{ choices: [{ finish_reason: 'error', error: { message: 'GPU fell over' } }] }] }],
    [{ frames: [{ error: 'GPU fell over' }] }, 'ollama'],
    [
      eventStream('event: error\ndata: {"type":"error","error":{"message":"GPU fell over"}}\n\n'),
      'anthropic',
    ],
    [eventStream('error: {"message":"GPU fell over"}\n\n')],
    [{ body: { error: 'GPU fell over' } }],
  ]) {
    const { error } = await runOnWire([turn], { provider })
    t.equal(error.code, 'model_failed')
    t.match(error.message, /failed: GPU fell over$/)
  }
})

test('a server that ignores "stream" is understood', async (t) => {
  const whole = (message) => ({ body: { choices: [{ message, finish_reason: 'stop' }] } })
  const calls = [oslo, rome].map((city) => ({ function: { name: 'wx', arguments: json(city) } }))
  const { ran, text } = await runOnWire([
    whole({ content: null, tool_calls: calls }),
    whole({ content: 'Cold.' }),
  ])
  t.deepEqual([ran, text], [[oslo, rome], 'Cold.'])
})

test('silence ends a reply at the idle limit, and keep-alive comments do not put that off', async (t) => {
  const model = { idleSeconds: 0.05, contextTokens: 8_192 }
  t.equal((await runOnWire(() => never, { model })).error.code, 'model_silent')

  const pinging = async (url, { signal }) => {
    const body = new ReadableStream({
      async pull(stream) {
        await new Promise(setImmediate)
        signal.throwIfAborted()
        stream.enqueue(new TextEncoder().encode(': ping\n\n'))
      },
    })
    return new Response(body)
  }
  t.equal((await runOnWire([], { model: { ...model, fetch: pinging } })).error.code, 'model_silent')
})

test('silence past the limit of Node’s own fetch is named as silence', async (t) => {
  const fetch = () =>
    Promise.reject(new TypeError('fetch failed', { cause: { code: 'UND_ERR_HEADERS_TIMEOUT' } }))
  t.equal((await runOnWire([], { model: { fetch, contextTokens: 8_192 } })).error.code, 'model_silent')
})

test('a reply that a filter stopped is a failure, and its calls do not run', async (t) => {
  const { error, ran } = await runOnWire([
    { frames: [callDelta({}, 'wx', '{}'), delta({}, 'content_filter')] },
  ])
  t.deepEqual([error.code, ran], ['model_declined', []])
})

test('a call that the server ended early does not run, whatever it calls that and whatever follows', async (t) => {
  const call = callDelta({ index: 0, id: 'a' }, 'wx', '{"city":"Os"}')
  for (const reason of ['length', 'model_length', 'MAX_TOKENS']) {
    const { ran, events } = await runOnWire([ended(call, delta({}, reason)), answer])
    t.deepEqual([ran, ofType(events, 'result')[0].result.error], [[], 'cut_off'], reason)
  }
  for (const reason of ['error', 'abort', 'insufficient_system_resource']) {
    const { ran, error } = await runOnWire([ended(call, delta({}, reason)), answer])
    t.deepEqual([ran, error?.code], [[], 'model_failed'], reason)
  }
})
