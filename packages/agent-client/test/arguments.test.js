import fc from 'fast-check'
import test from 'tape'
import { checkCall } from '#src/calls/check-call.js'
import { conform } from '#src/calls/conform.js'
import { answer, callDelta, calling, delta, ofType, oslo, refusing, runOnWire, weather } from './wire.js'

const lastSent = (request) => request.messages.at(-1).content
const replayed = (request) => request.messages[1].tool_calls[0].function

const readings = {
  'an object instead of a string': [oslo, oslo],
  'empty arguments': ['', {}],
  'arguments encoded twice': [JSON.stringify('{"city":"Oslo"}'), oslo],
  'a nested value as a string': [
    { rows: '[{"id":1}]', city: '["kept"]' },
    { rows: [{ id: 1 }], city: '["kept"]' },
  ],
  'a wrong scalar type': [
    { days: '3', city: 1887 },
    { days: 3, city: '1887' },
  ],
  'null for an optional argument': [{ city: 'Oslo', days: null }, oslo],
  'malformed JSON with one meaning': [
    `{city: 'O\\'s "True",\n}', days: 2,}`,
    { city: 'O\'s "True",\n}', days: 2 },
  ],
}

for (const [kind, [given, read]] of Object.entries(readings)) {
  test(`${kind}: run as meant, and replayed in the form that each API needs`, async (t) => {
    const { ran, requests } = await runOnWire([calling('wx', given), answer])
    t.deepEqual(ran, [read])
    t.deepEqual(JSON.parse(replayed(requests[1]).arguments), read)
    const native = await runOnWire([{ calls: [{ name: 'wx', arguments: given }] }, answer], {
      provider: 'ollama',
    })
    t.deepEqual(replayed(native.requests[1]).arguments, read)
  })
}

test('malformed JSON goes back to the model, not as truncation, and does not poison the history', async (t) => {
  for (const broken of ['{"city": Oslo"}', '{"city": "a "b" c"}', '[1]']) {
    const { ran, requests } = await runOnWire([calling('wx', broken), calling('wx', oslo), answer])
    t.deepEqual(ran, [oslo])
    t.match(lastSent(requests[1]), /not a valid JSON object/)
    t.equal(replayed(requests[1]).arguments, '{}')
  }
})

test('a malformed call goes back at most twice in a row', async (t) => {
  const bad = calling('wx', { days: 'soon' })
  const { requests, error, ran } = await runOnWire(() => bad)
  t.deepEqual([requests.length, error.code, ran], [3, 'model_confused', []])
  t.match(error.message, /days must be of type integer/)
  t.equal((await runOnWire([bad, bad, calling('wx', oslo), bad, bad, answer])).outcome, 'done')
})

test('arguments that were cut off never run, however the reply is labelled', async (t) => {
  const call = (given) => callDelta({ index: 0, id: 'a' }, 'wx', given)
  for (const frames of [
    [call('{"city":"Dear Sa'), delta({}, 'length')],
    [call('{"city":"Dear Sa'), delta({}, 'tool_calls')],
    [call('{"city":"Dear Sa"}'), delta({}, 'length')],
    [call(''), delta({}, 'length')],
    [
      call('{"city":"Dear Sa"}'),
      delta({}, 'tool_calls'),
      { usage: { prompt_tokens: 9, completion_tokens: 600 } },
    ],
    [delta({ content: '<tool_call>{"name":"wx","arguments":{"city":"Dear Sa' }, 'length')],
    [delta({ content: '' }, 'length')],
  ]) {
    const { ran, requests, outcome } = await runOnWire([{ frames }, answer], { maxTokens: 600 })
    t.deepEqual([ran, outcome], [[], 'done'])
    t.match(lastSent(requests[1]), /ran out of room.*at most 200 words/)
  }
})

test('no beginning of a call’s arguments passes the check', (t) => {
  const tools = [{ name: 'any', description: '', parameters: { type: 'object' } }]
  const awkward = fc.string({ unit: fc.constantFrom(...`{}[]"',:\\ a\n`) })
  const property = fc.property(fc.dictionary(awkward, fc.oneof(awkward, fc.jsonValue())), (value) => {
    const text = JSON.stringify(value)
    for (let end = 1; end < text.length; end++) {
      if (!checkCall({ name: 'any', arguments: text.slice(0, end) }, tools).problem) return false
    }
    return JSON.stringify(checkCall({ name: 'any', arguments: text }, tools).arguments) === text
  })
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }))
  t.end()
})

test('a polluted name is cleaned, and a near miss is answered with the valid names', async (t) => {
  for (const name of ['wx<|channel|>commentary', 'wx[ARGS]', 'functions.wx']) {
    t.deepEqual((await runOnWire([calling(name, oslo), answer])).ran, [oslo])
  }
  const { ran, requests } = await runOnWire([calling('W x!', oslo), answer])
  t.deepEqual(ran, [])
  t.match(lastSent(requests[1]), /The tools are: wx\./)
  t.match(replayed(requests[1]).name, /^[\w-]+$/)
})

test('a call that the server swallowed is asked for again, with the list of tools', async (t) => {
  const swallowed = { frames: [{ message: { content: '' }, done: true, done_reason: 'stop', eval_count: 4 }] }
  const { requests, text } = await runOnWire([swallowed, answer], { provider: 'ollama' })
  t.deepEqual(
    requests[1].messages.map(({ role, content }) => [role, content !== '']),
    [
      ['user', true],
      ['assistant', true],
      ['user', true],
    ],
  )
  t.match(lastSent(requests[1]), /no readable tool call.*The tools are: wx/)
  t.equal(text, 'Cold.')
})

test('a failure of the server’s parser is the model’s mistake, and the request is not resent unchanged', async (t) => {
  for (const failure of [
    { frames: [{ error: 'XML syntax error on line 1: unexpected EOF' }] },
    refusing(500, 'error parsing tool call: invalid character'),
  ]) {
    const { requests, outcome } = await runOnWire([failure, answer], {
      provider: 'ollama',
      model: { retries: 2 },
    })
    t.equal(outcome, 'done')
    t.match(lastSent(requests[1]), /no readable tool call/)
  }
})

test('the same call forever is warned about, then stopped', async (t) => {
  const tools = [{ ...weather, execute: () => 'Cold' }]
  const { events, error } = await runOnWire(() => calling('wx', oslo), { tools })
  t.deepEqual(
    ofType(events, 'result').map(({ result }) => /had this result before/.test(result.text)),
    [false, true, true, true],
  )
  t.equal(error.code, 'model_repeating')
  t.equal(
    (await runOnWire(() => calling('wx', oslo), { maxSteps: 6 })).outcome,
    'capped',
    'new results are progress',
  )
})

test('arguments are checked against the whole schema, and each problem names its field', (t) => {
  const schema = {
    type: 'object',
    $defs: {
      Edit: { type: 'object', properties: { find: { type: 'string', minLength: 1 } }, required: ['find'] },
    },
    properties: {
      edits: { type: 'array', items: { $ref: '#/$defs/Edit' }, maxItems: 2 },
      where: { oneOf: [{ const: 'end' }, { const: 'start' }] },
      either: { anyOf: [{ type: 'integer' }, { type: 'string' }] },
      count: { type: 'integer', minimum: 1 },
      code: { type: 'string', pattern: '^[a-z]+$' },
    },
    additionalProperties: false,
  }
  const problems = (value) => conform(value, schema).problems
  t.deepEqual(conform({ either: '3', where: 'end' }, schema), {
    value: { either: '3', where: 'end' },
    problems: [],
  })
  t.deepEqual(problems({ edits: [{ find: '' }, {}] }), [
    'edits[0].find must have at least 1 characters',
    'edits[1].find is required',
  ])
  t.deepEqual(problems({ count: 0, code: 'A' }), ['count must be at least 1', 'code must match ^[a-z]+$'])
  t.deepEqual(problems({ count: '9007199254740993' }), ['count must be of type integer'])
  t.match(
    problems({ where: 'top' })[0],
    /where must be one of \["end"\], or where must be one of \["start"\]/,
  )
  t.match(problems(JSON.parse('{"__proto__":1}'))[0], /^__proto__ is not one of: edits, where/)
  t.end()
})
