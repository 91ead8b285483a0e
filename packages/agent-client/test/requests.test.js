import { createModel, listModels } from '@inkwarden/agent-client'
import test from 'tape'
import { modelServer } from '../../../test/support/model-server.js'
import { answer, calling, ofType, oslo, refusing, runOnWire, weather } from './wire.js'

const messages = [{ role: 'user', text: 'Hello' }]

async function serve(t, script, options) {
  const server = await modelServer(script, options)
  t.teardown(server.close)
  const model = (provider, more) => createModel({ provider, baseUrl: server.url, model: 'scripted', ...more })
  return { ...server, model }
}

async function sentSchema(parameters, provider) {
  const { requests } = await runOnWire([answer], {
    provider,
    tools: [{ ...weather, parameters, execute() {} }],
  })
  return requests[0].tools[0].function.parameters
}

test('schema keywords that Ollama drops or rejects are rewritten', async (t) => {
  const parameters = {
    type: ['object', 'null'],
    $defs: { Tree: { type: 'object', properties: { child: { $ref: '#/$defs/Tree' } } } },
    properties: {
      tree: { $ref: '#/$defs/Tree' },
      where: {
        oneOf: [{ const: 'end' }, { type: 'integer', minimum: 1, description: 'A page' }],
        required: true,
      },
      both: {
        allOf: [{ properties: { a: true } }, { properties: { pattern: true }, required: ['pattern'] }],
      },
    },
  }
  t.deepEqual(await sentSchema(parameters, 'ollama'), {
    type: 'object',
    properties: {
      tree: { type: 'object', properties: { child: { type: 'object', properties: { child: {} } } } },
      where: {
        anyOf: [{ enum: ['end'] }, { type: 'integer', minimum: 1, description: 'A page (at least 1)' }],
      },
      both: { properties: { a: {}, pattern: {} }, required: ['pattern'] },
    },
  })
})

test('what breaks a llama.cpp grammar goes into the description, for local servers only', async (t) => {
  const text = { type: 'string', maxLength: 60_000, format: 'email', pattern: '(?!x)a' }
  const parameters = { type: 'object', properties: { text } }
  t.deepEqual((await sentSchema(parameters, 'compatible')).properties.text, {
    type: 'string',
    description: '(at most 60000 characters, format "email", pattern "(?!x)a")',
  })
  t.deepEqual(await sentSchema(parameters, 'openai'), parameters)
})

test('against silent context loss, every Ollama request sets the context and forbids truncation', async (t) => {
  for (const [trained, asked, sent] of [
    [131_072, undefined, 16_384],
    [8_192, undefined, 8_192],
    [131_072, 40_000, 40_000],
  ]) {
    const { requests } = await runOnWire([{ calls: [{ name: 'wx', arguments: oslo }] }, answer], {
      provider: 'ollama',
      model: { contextTokens: asked },
      server: { contextTokens: trained },
    })
    const settings = requests.map(({ options, truncate, shift, think }) => [
      options.num_ctx,
      truncate,
      shift,
      think,
    ])
    t.deepEqual(settings, Array(2).fill([sent, false, false, false]))
  }
})

test('an Ollama model that is not loaded is loaded first, with the same settings, and that is reported', async (t) => {
  const loads = []
  const routes = { '/api/ps': { models: [] }, '/api/generate': (body) => ({ done: loads.push(body) > 0 }) }
  const { events } = await runOnWire([answer], { provider: 'ollama', server: { routes } })
  t.deepEqual(loads, [
    { model: 'scripted', truncate: false, shift: false, options: { num_ctx: 16_384 }, stream: false },
  ])
  t.deepEqual(
    ofType(events, 'activity')
      .map(({ activity }) => activity)
      .slice(-3),
    ['loading', 'reading', 'writing'],
  )
})

test('templates that police the order get one system message and strict alternation', async (t) => {
  const history = [
    { role: 'user', text: 'One' },
    { role: 'user', text: 'Two' },
    { role: 'assistant', text: '', calls: [{ id: 'abcdefghi', name: 'wx', arguments: {} }] },
  ]
  const { requests } = await runOnWire([answer], { instructions: 'Be brief.', messages: history })
  const sent = requests[0].messages
  t.deepEqual(
    sent.map(({ role }) => role),
    ['system', 'user', 'assistant', 'tool', 'assistant', 'user'],
  )
  t.equal(sent[1].content, 'One\n\nTwo')
  t.match(sent[3].content, /interrupted/, 'a call without a result is given one')
})

test('half a surrogate pair is never sent, and an escaped look-alike is left alone', async (t) => {
  const { requests } = await runOnWire([answer], { prompt: '🌧 \ud83c \\ud83c' })
  t.equal(requests[0].messages[0].content, '🌧 \ufffd \\ud83c')
})

test('the output cap has each provider’s name, and is swapped once if refused', async (t) => {
  const caps = ({ requests }) =>
    requests.map((request) => Object.keys(request).find((key) => key.startsWith('max_')))
  const refusal = refusing(400, {
    message:
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens'.",
  })
  t.deepEqual(caps(await runOnWire([answer], { provider: 'openai', maxTokens: 99 })), [
    'max_completion_tokens',
  ])
  t.deepEqual(caps(await runOnWire([refusal, calling('wx', oslo), answer], { maxTokens: 99 })), [
    'max_tokens',
    'max_completion_tokens',
    'max_completion_tokens',
  ])
  const { error, requests } = await runOnWire(() => refusal, { maxTokens: 99 })
  t.deepEqual([error.code, requests.length], ['model_rejected', 2])
})

test('when OpenAI refuses tools with reasoning_effort, the effort goes; it is told to store nothing', async (t) => {
  const refusal = refusing(400, {
    message: "Function tools with reasoning_effort are not supported. Set it to 'none'.",
  })
  const { requests } = await runOnWire([refusal, answer], { provider: 'openai', model: { thinking: true } })
  t.deepEqual(
    requests.map((request) => [request.reasoning_effort, request.store]),
    [
      ['medium', false],
      ['none', false],
    ],
  )
})

test('tools not enabled: an empty list is left out, and a refusal names the fix', async (t) => {
  t.notOk('tools' in (await runOnWire([answer], { tools: [] })).requests[0])
  for (const words of ['x does not support tools', '"auto" tool choice requires --enable-auto-tool-choice']) {
    const { error } = await runOnWire([refusing(400, words)])
    t.equal(error.code, 'model_lacks_tools')
    t.match(error.remedy, /--enable-auto-tool-choice/)
  }
})

test('a request carries a schema, a temperature and a cap; a schema would suppress tools, so both are refused', async (t) => {
  const { model, requests } = await serve(t, () => ({ text: '{"kind":"a</think>b"}' }))
  const schema = { type: 'object', properties: { kind: { enum: ['question', 'change'] } } }
  const request = { messages, schema, temperature: 0, maxTokens: 50 }
  t.equal((await model('ollama').reply(request)).text, '{"kind":"a</think>b"}')
  await model('compatible').reply(request)
  const [native, compatible] = requests
  t.deepEqual([native.format, native.options], [schema, { num_ctx: 16_384, temperature: 0, num_predict: 50 }])
  t.deepEqual(
    [compatible.response_format.json_schema.schema, compatible.temperature, compatible.max_tokens],
    [schema, 0, 50],
  )
  t.equal(
    (
      await model('ollama')
        .reply({ ...request, tools: [weather] })
        .catch((error) => error)
    ).code,
    'bad_request',
  )
})

test('a base URL is forgiven its version, its route and its slashes', async (t) => {
  const { url, model, seen } = await serve(t, () => answer)
  for (const path of ['', '/', '/v1', '/v1/', '/v1/chat/completions']) {
    await model('compatible', { baseUrl: url + path }).reply({ messages })
  }
  for (const path of ['/', '/v1', '/api', '/api/chat'])
    await model('ollama', { baseUrl: url + path }).reply({ messages })
  t.deepEqual(
    seen.filter((line) => line.includes('chat')),
    [...Array(5).fill('POST /v1/chat/completions'), ...Array(4).fill('POST /api/chat')],
  )
})

test('a whole route is taken as it is, for a server that has no version in its address', async (t) => {
  const { url, model, seen } = await serve(t, [])
  await model('compatible', { baseUrl: `${url}/inference/chat/completions` })
    .reply({ messages })
    .catch(() => {})
  t.deepEqual(seen, ['POST /inference/chat/completions'])
})

test('a server that has only its chat route works, however it refuses the others', async (t) => {
  for (const provider of ['ollama', 'compatible']) {
    for (const status of [200, 400, 403, 404, 500, 501]) {
      const onlyChat = async (url, init) =>
        url.includes('/chat') ? fetch(url, init) : new Response('No such route', { status })
      const { text } = await runOnWire([answer], { provider, model: { fetch: onlyChat } })
      t.equal(text, 'Cold.', `${provider}, ${status}`)
    }
  }
})

test('model lists come from the server, also when empty', async (t) => {
  const { url } = await serve(t, [])
  const [native] = await listModels({ provider: 'ollama', baseUrl: url })
  const [compatible] = await listModels({ provider: 'compatible', baseUrl: url })
  t.deepEqual(
    [native.id, native.parameters, compatible.id, compatible.contextTokens],
    ['scripted', 8e9, 'scripted', 32_768],
  )
  const bare = await serve(t, [], { routes: { '/v1/models': { data: null }, '/api/tags': { hello: 1 } } })
  t.deepEqual(await listModels({ provider: 'compatible', baseUrl: bare.url }), [])
  t.equal(
    (await listModels({ provider: 'ollama', baseUrl: bare.url }).catch((error) => error)).code,
    'model_bad_address',
  )
})

test('the context size comes from whichever route the server has', async (t) => {
  const loads = []
  const studio = (loaded_instances) => ({
    '/api/v1/models': { models: [{ key: 'scripted', max_context_length: 131_072, loaded_instances }] },
    '/api/v1/models/load': (body) => ({ count: loads.push(body) }),
  })
  for (const [name, routes, size, assumed] of [
    ['vLLM', { '/v1/models': { data: [{ id: 'scripted', max_model_len: 9_000 }] } }, 9_000],
    ['llama.cpp, any name', { '/v1/models': { data: [{ id: 'x.gguf', meta: { n_ctx: 5_000 } }] } }, 5_000],
    ['older llama.cpp', { '/props': { default_generation_settings: { n_ctx: 6_000 } } }, 6_000],
    ['LM Studio, loaded', studio([{ config: { context_length: 7_000 } }]), 7_000],
    ['LM Studio, not loaded', studio([]), 16_384],
    [
      'Ollama, loaded',
      { '/api/ps': { models: [{ name: 'scripted:latest', context_length: 8_000 }] } },
      8_000,
    ],
    ['Ollama, not loaded', { '/api/ps': { models: [] } }, 4_096, true],
    ['no word', {}, 32_768, true],
  ]) {
    const { model } = await serve(t, [], {
      routes: { '/v1/models': undefined, '/api/ps': undefined, ...routes },
    })
    const facts = await model('compatible').describe()
    t.deepEqual([facts.contextTokens, facts.assumed], [size, assumed], name)
  }
  t.deepEqual(loads, [{ model: 'scripted', context_length: 16_384 }])
})

test('behind /v1, Ollama’s size is the one it reloads with, not the one that another client set', async (t) => {
  let size = 16_384
  const routes = {
    '/v1/models': undefined,
    '/api/ps': () => ({ models: [{ name: 'scripted', context_length: size }] }),
    '/api/generate': () => ({ size: (size = 4_096) }),
  }
  const { model } = await serve(t, [], { routes })
  t.equal((await model('compatible').describe()).contextTokens, 4_096)
})
