import test from 'tape'
import {
  answer,
  callDelta,
  calling,
  delta,
  ended,
  ofType,
  oslo,
  refusing,
  runOnWire,
  saying,
  shown,
  trickle,
} from './wire.js'

const thought = (events) =>
  ofType(events, 'reasoning')
    .map(({ text }) => text)
    .join('')
const call = callDelta({ index: 0, id: 'a' }, 'wx', '{}')

test('reasoning under any field name is reported once, and replayed under that name', async (t) => {
  for (const field of ['reasoning', 'reasoning_content']) {
    const turn = ended(delta({ [field]: 'Hm' }), delta({ [field]: 'm.' }), call)
    const { events, requests } = await runOnWire([turn, answer])
    t.equal(thought(events), 'Hmm.')
    t.deepEqual(Object.entries(requests[1].messages[1]).at(-1), [field, 'Hmm.'])
  }
  const twice = ended(delta({ reasoning: 'Hm.', reasoning_content: 'Hm.' }), delta({ content: 'A' }))
  t.equal(thought((await runOnWire([twice])).events), 'Hm.')

  const message = { thinking: 'Hm.', tool_calls: [{ function: { name: 'wx', arguments: {} } }] }
  const native = await runOnWire([{ frames: [{ message, done: true }] }, answer], { provider: 'ollama' })
  t.deepEqual([thought(native.events), native.requests[1].messages[1].thinking], ['Hm.', 'Hm.'])
})

test('think tags in the content, split anywhere or with only the closer', async (t) => {
  for (const [content, reasoning, text = content] of [
    ['\n<think>a < b</think>\n\nAnswer', 'a < b', 'Answer'],
    ['hmm…</think>Answer', 'hmm…', 'Answer'],
    ['hmm. </think>\nAnswer', 'hmm. ', 'Answer'],
    ['maybe <tool_call> it</think>Answer', 'maybe <tool_call> it', 'Answer'],
    ['It ends with `</think>`.', ''],
    ['The </think> tag closes it.', ''],
    ['Use <think>x</think> for that.', ''],
  ]) {
    for (const [turn, model] of [[saying(content)], [saying(...content), { fetch: trickle }]]) {
      const result = await runOnWire([turn], { model })
      t.deepEqual([result.text, shown(result.events), thought(result.events)], [text, text, reasoning])
    }
  }
})

test('a call inside the reasoning never runs: the model is asked again', async (t) => {
  const draft = '<tool_call>{"name":"wx","arguments":{"days":9}}</tool_call>'
  for (const turn of [
    ended(delta({ reasoning: draft })),
    saying(`<think>${draft}</think>`),
    saying(`<think>${draft}`),
  ]) {
    const { ran, requests } = await runOnWire([turn, calling('wx', oslo), answer])
    t.deepEqual(ran, [oslo])
    t.match(requests[1].messages.at(-1).content, /outside your reasoning/)
  }
})

test('reasoning with no answer is not a success', async (t) => {
  const { error, requests } = await runOnWire(() => ended(delta({ reasoning_content: 'Hm.' })), { tools: [] })
  t.deepEqual([error.code, requests.length], ['model_confused', 3])
  t.match(requests[1].messages.at(-1).content, /without more reasoning/)
})

test('Gemini’s reasoning details and signatures go back whole, and the upstream error is shown', async (t) => {
  const piece = (fields) => delta({ reasoning_details: [{ index: 0, ...fields }] })
  const extra_content = { google: { thought_signature: 'g' } }
  const turn = ended(
    piece({ type: 'reasoning.text', text: 'H' }),
    piece({ type: 'reasoning.text', text: 'm', signature: 's' }),
    piece({ type: 'reasoning.encrypted', data: 'x' }),
    callDelta({ index: 0, id: 'a', extra_content }, 'wx', '{}'),
  )
  const failure = refusing(400, {
    message: 'Provider returned error',
    metadata: { raw: 'bad thought_signature' },
  })
  const { requests, error } = await runOnWire([turn, failure], { provider: 'openrouter' })
  t.deepEqual(requests[1].messages[1].reasoning_details, [
    { index: 0, type: 'reasoning.text', text: 'Hm', signature: 's' },
    { index: 0, type: 'reasoning.encrypted', data: 'x' },
  ])
  t.deepEqual(requests[1].messages[1].tool_calls[0].extra_content, extra_content)
  t.match(error.message, /bad thought_signature/)
})

test('DeepSeek gets its reasoning on later user turns too, and an empty one for another model’s call', async (t) => {
  const { messages } = await runOnWire([ended(delta({ reasoning_content: 'Hm.' }), call), answer])
  const stored = JSON.parse(JSON.stringify(messages))
  t.equal((await runOnWire([answer], { messages: stored })).requests[0].messages[1].reasoning_content, 'Hm.')

  const demand = refusing(
    400,
    'Missing `reasoning_content` field in the assistant message at message index 1',
  )
  const { requests } = await runOnWire([demand, answer], { messages: stored, model: { model: 'other' } })
  t.deepEqual(
    requests.map((request) => request.messages[1].reasoning_content),
    [undefined, ''],
  )
})
