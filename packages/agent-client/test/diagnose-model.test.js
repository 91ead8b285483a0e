import test from 'tape'
import { modelServer } from '../../../test/support/model-server.js'
import { guidanceFor, testModel } from '#src/diagnose-model.js'

const ready = { text: 'ready' }
const call = (given) => ({ calls: [{ name: 'find_note', arguments: given }] })
const rightCall = call({ title: 'Harbour' })
const shown = (capabilities, parameters) => ({
  routes: { '/api/show': { capabilities, model_info: { 'general.parameter_count': parameters } } },
})

async function serve(t, turns, options) {
  const server = await modelServer(turns, options)
  t.teardown(() => server.close())
  return { server, ollama: { provider: 'ollama', baseUrl: server.url, model: 'scripted' } }
}

const check = (report, name) => report.checks.find((line) => line.name === name)

test('a sound model passes, with a tiny call on each model', async (t) => {
  const { server, ollama } = await serve(t, [ready, rightCall, ready])
  t.deepEqual(await testModel({ ...ollama, fastModel: 'quick' }), {
    checks: [
      { name: 'answer', result: 'passed', text: 'scripted answers.' },
      { name: 'tool-call', result: 'passed', text: 'It calls tools.' },
      { name: 'context', result: 'passed', text: 'Its context is 16,384 tokens.' },
      { name: 'fast-answer', result: 'passed', text: 'quick answers.' },
    ],
    guided: false,
  })
  t.deepEqual(
    server.requests.map(({ model }) => model),
    ['scripted', 'scripted', 'quick'],
  )
})

test('Guided is advised for its three causes', async (t) => {
  const refusal = { status: 400, body: { error: 'scripted does not support tools' } }
  const cases = [
    ['no-tools', 'a server that refuses tools', refusal],
    ['no-tools', 'a server that says it has none', ready, shown(['completion'], 8e9)],
    ['failed-call', 'prose for a call', { text: 'I found it.' }],
    ['failed-call', 'silence', {}],
    ['failed-call', 'a missing argument', call({})],
    ['failed-call', 'a wrong argument', call({ title: 'title' })],
    ['small', 'a right call from 1.7B', rightCall, shown(['tools'], 1.7e9)],
    [false, 'a right call from 3.8B', rightCall, shown(['tools'], 3.8e9)],
    [false, 'a right call that the server did not expect', rightCall, shown(['completion'], 8e9)],
  ]
  for (const [cause, label, turn, options] of cases) {
    const { ollama } = await serve(t, [ready, turn], options)
    t.equal((await testModel(ollama)).guided, cause, label)
  }
})

test('what the server says is enough for a first opinion', async (t) => {
  for (const [cause, options] of [['no-tools', shown([], 8e9)], ['small', shown(['tools'], 1e9)], [false]]) {
    const { server, ollama } = await serve(t, [], options)
    t.equal(await guidanceFor(ollama), cause)
    t.equal(server.requests.length, 0)
  }
})

test('the context reported is the one that a run would get', async (t) => {
  const cases = [
    ['ollama', 4_096, undefined, 'warning', /is 4,096 tokens\. Under 8,192/],
    ['ollama', 8_192, undefined, 'passed', /is 8,192 tokens/],
    ['ollama', 131_072, 32_768, 'passed', /is 32,768 tokens/],
    ['ollama', 8_192, 32_768, 'warning', /is 8,192 tokens\. That is less than the 32,768/],
    ['compatible', 8_192, 32_768, 'warning', /is 8,192 tokens\. That is less than the 32,768/],
    ['compatible', 32_768, 2_048, 'warning', /is 2,048 tokens\. Under 8,192/],
  ]
  for (const [provider, real, contextTokens, result, words] of cases) {
    const { ollama } = await serve(t, [ready, rightCall], { contextTokens: real })
    const line = check(await testModel({ ...ollama, provider, contextTokens }), 'context')
    t.equal(line.result, result)
    t.match(`${line.text} ${line.remedy}`, words)
  }
})

test('a guess at the context is called one', async (t) => {
  const routes = { '/v1/models': { data: [{ id: 'scripted' }] }, '/api/ps': undefined }
  const { ollama } = await serve(t, [ready, rightCall], { routes })
  const report = await testModel({ ...ollama, provider: 'compatible', contextTokens: 65_536 })
  t.match(check(report, 'context').text, /does not say .* taken to be 65,536/)
})

test('a missing fast model is a line of the report; a failing main model is an error', async (t) => {
  const missing = { status: 404, body: { error: "model 'quick' not found" } }
  const first = await serve(t, [ready, rightCall, missing])
  const line = check(await testModel({ ...first.ollama, fastModel: 'quick' }), 'fast-answer')
  t.equal(line.result, 'failed')
  t.match(line.text, /'quick' not found/)

  const codeFor = async (turns) =>
    (await testModel((await serve(t, turns)).ollama).catch((error) => error)).code
  t.equal(await codeFor([missing]), 'model_not_found')
  t.equal(await codeFor([ready, { status: 402, body: {} }]), 'model_quota', 'and not blamed on the tool call')
})
