import { createModel } from '@inkwarden/agent-client'
import test from 'tape'
import { modelServer } from '../../../test/support/model-server.js'
import { answer, oslo, refusing, runOnWire } from './wire.js'

const provider = 'anthropic'
const cached = { cache_control: { type: 'ephemeral' } }

/** A streamed message, from each block's start and its deltas. */
function streamed(stop_reason, ...blocks) {
  const usage = {
    input_tokens: 5,
    cache_creation_input_tokens: 20,
    cache_read_input_tokens: 100,
    output_tokens: 1,
  }
  const frames = blocks.flatMap(([content_block, ...deltas], index) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ])
  return {
    frames: [
      { type: 'message_start', message: { usage } },
      { type: 'ping' },
      ...frames,
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 7 } },
      { type: 'message_stop' },
    ],
  }
}
const words = (text) => [{ type: 'text', text: '' }, { text }]
const use = (...pieces) => [
  { type: 'tool_use', id: 'toolu_1', name: 'wx', input: {} },
  ...pieces.map((partial_json) => ({ partial_json })),
]
const cold = streamed('end_turn', words('Cold.'))

test('Anthropic: a turn’s results share a message, and the instructions and the end are marked for the cache', async (t) => {
  const turn = streamed('tool_use', words('Looking.'), use('{"city":', '"Oslo"}'), use())
  const { ran, requests, usage, text } = await runOnWire([turn, cold], {
    provider,
    instructions: 'Be brief.',
  })
  const [, asked, results] = requests[1].messages
  t.deepEqual([ran, text, usage], [[oslo, {}], 'Cold.', { input: 250, output: 14 }])
  t.deepEqual(requests[1].system, [{ type: 'text', text: 'Be brief.', ...cached }])
  t.deepEqual(results.content, [
    { type: 'tool_result', tool_use_id: asked.content[1].id, content: 'Report 1' },
    { type: 'tool_result', tool_use_id: asked.content[2].id, content: 'Report 2', ...cached },
  ])
  t.equal(JSON.stringify(requests[1]).split('cache_control').length - 1, 2)
})

test('Anthropic: signed thinking is replayed unchanged and in order, and dropped on a switch of provider', async (t) => {
  const signed = [
    { type: 'thinking', thinking: '' },
    { thinking: 'H' },
    { thinking: 'm' },
    { signature: 'sig' },
  ]
  const turn = streamed(
    'tool_use',
    signed,
    [{ type: 'redacted_thinking', data: 'x' }],
    words('Looking.'),
    use('{}'),
  )
  const { requests, messages } = await runOnWire([turn, cold], { provider })
  t.deepEqual(requests[1].messages[1].content, [
    { type: 'thinking', thinking: 'Hm', signature: 'sig' },
    { type: 'redacted_thinking', data: 'x' },
    { type: 'text', text: 'Looking.' },
    { type: 'tool_use', id: messages[1].calls[0].id, name: 'wx', input: {} },
  ])
  t.doesNotMatch(JSON.stringify((await runOnWire([answer], { messages })).requests[0]), /sig|thinking/)
})

test('Anthropic: a call that hit max_tokens does not run', async (t) => {
  const { ran, requests } = await runOnWire([streamed('max_tokens', use('{"city":"Os')), cold], { provider })
  t.deepEqual([ran, requests[1].messages[2].content[0].is_error], [[], true])
})

test('Anthropic from a page needs its own header, which no other server is sent', async (t) => {
  const model = { apiKey: 'k' }
  const { headers } = (await runOnWire([cold], { provider, model })).requests[0]
  t.deepEqual(
    [headers['anthropic-dangerous-direct-browser-access'], headers['x-api-key'], headers.authorization],
    ['true', 'k', undefined],
  )
  const other = (await runOnWire([answer], { provider: 'ollama', model })).requests[0].headers
  t.deepEqual(
    Object.keys(other).filter((name) => /^(x-|anthropic)/.test(name)),
    [],
  )
  t.equal(other.authorization, 'Bearer k')
})

test('Anthropic: an older model gets a thinking budget, which must be under the cap', async (t) => {
  const script = [refusing(400, { message: 'adaptive thinking is not supported on this model' }), cold]
  const { requests } = await runOnWire(script, { provider, model: { thinking: true }, maxTokens: 256 })
  t.equal(requests[1].max_tokens, requests[1].thinking.budget_tokens + 256)
  t.deepEqual(
    requests.map(({ thinking }) => thinking.type),
    ['adaptive', 'enabled'],
  )
})

test('Anthropic: a schema for the output is closed and has no bounds', async (t) => {
  const server = await modelServer([cold])
  t.teardown(server.close)
  const schema = { type: 'object', properties: { n: { type: 'integer', maximum: 3 } } }
  await createModel({ provider, baseUrl: server.url, model: 'm' }).reply({
    messages: [{ role: 'user', text: 'N' }],
    schema,
  })
  t.deepEqual(server.requests[0].output_config.format.schema, {
    type: 'object',
    properties: { n: { type: 'integer', description: '(at most 3)' } },
    additionalProperties: false,
  })
})
