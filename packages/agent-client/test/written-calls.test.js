import assert from 'node:assert/strict'
import fc from 'fast-check'
import test from 'tape'
import { parseLoosely } from '#src/calls/loose-json.js'
import { callMarkers, writtenCalls } from '#src/calls/written-calls.js'
import { Prose } from '#src/providers/prose.js'
import {
  answer,
  callDelta,
  delta,
  ended,
  ofType,
  oslo,
  runOnWire,
  saying,
  shown,
  trickle,
  weather,
} from './wire.js'
import { fuzzing } from '../../../test/support/fuzz.js'

const call = '{"name":"wx","arguments":{"city":"Oslo"}}'
const byCharacter = (text) => saying(...text)
const split = { model: { fetch: trickle } }

const notations = {
  'bare JSON': [call, [oslo]],
  'bare JSON with "parameters", twice': [
    `{"name":"wx","parameters":{"days":1}}; ${call}`,
    [{ days: 1 }, oslo],
  ],
  'JSON in a code fence': [`\`\`\`json\n${call}\n\`\`\``, [oslo]],
  'JSON in tool_call tags': [`Looking.\n<tool_call>\n${call}\n</tool_call>`, [oslo], 'Looking.'],
  'a list in tool_call tags': [`<tool_call>[${call}]</tool_call>`, [oslo]],
  'JSON in tools tags': [`<tools>${call}</tools>`, [oslo]],
  'LM Studio’s fallback': [`[TOOL_REQUEST]${call}[END_TOOL_REQUEST]`, [oslo]],
  'Mistral’s markers': ['[TOOL_CALLS]wx[ARGS]{"city":"Oslo"}', [oslo]],
  'Qwen XML without its opener': [
    '<function=wx>\n<parameter=city>\nA & <b>"B"</b>\n</parameter>\n<parameter=days>2</parameter></function></tool_call>',
    [{ city: 'A & <b>"B"</b>', days: 2 }],
  ],
  'Python style': [
    `<|tool_call_start|>[wx(city='O(s), x=1', days=2)]<|tool_call_end|>`,
    [{ city: 'O(s), x=1', days: 2 }],
  ],
  'a bare Python list after prose': [`Looking.\n[wx(city="Oslo"), wx()]`, [oslo, {}], 'Looking.'],
  'Harmony leftovers': ['commentary to=functions.wx json{"city":"Oslo"}', [oslo]],
  'whole Harmony': [
    '<|channel|>commentary to=functions.wx <|constrain|>json<|message|>{"city":"Oslo"}<|call|>',
    [oslo],
  ],
}

for (const [kind, [text, calls, prose = '']] of Object.entries(notations)) {
  test(`a call written as text is run and stored as a real one: ${kind}`, async (t) => {
    const { ran, requests, events } = await runOnWire([byCharacter(text), answer], split)
    t.deepEqual(ran, calls)
    t.equal(requests[1].messages[1].tool_calls.length, calls.length)
    t.equal(requests[1].messages[1].content, prose)
    t.equal(shown(events), `${prose}Cold.`)
  })
}

test('the markup of a written call is held back while it streams', async (t) => {
  for (const text of [`Looking. <tool_call>${call}</tool_call>`, call]) {
    const { events } = await runOnWire([byCharacter(text), answer], split)
    t.doesNotMatch(
      ofType(events, 'text')
        .map((event) => event.text)
        .join(''),
      /[<{]/,
    )
  }
})

test('prose that only quotes a call, or looks like one, stays prose', async (t) => {
  for (const text of [
    `You could send ${call} for that.`,
    `For example:\n\`\`\`json\n${call}\n\`\`\``,
    `Write \`<tool_call>${call}</tool_call>\``,
    `Like so:\n\`\`\`\n<tool_call>${call}</tool_call>\n\`\`\``,
    `The note says <tool_call>${call}</tool_call> on its first line.`,
    '{"name":"Holmes"}',
    '{"name":"wx","arguments":{"days":"soon"}}',
    '{"name":"wx","description":"The weather","parameters":{}}',
    '[[The Lamp Room]] says 1 < 2 [sic',
  ]) {
    const result = await runOnWire([byCharacter(text)], split)
    t.deepEqual([result.ran, result.text, shown(result.events)], [[], text, text])
  }
})

test('a written call beside a real one, or with no tools on offer, is not run', async (t) => {
  const both = ended(delta({ content: call }), callDelta({ index: 0 }, 'wx', '{"days":1}'))
  t.deepEqual((await runOnWire([both, answer])).ran, [{ days: 1 }])
  t.equal((await runOnWire([saying(call)], { tools: [] })).text, call)
})

test('a marked call that cannot be read, or names no tool, goes back to the model', async (t) => {
  for (const text of ['<tool_call>{"name": wx}</tool_call>', '<tool_call>{"name":"rain"}</tool_call>']) {
    const { requests, ran } = await runOnWire([saying(text), answer])
    t.deepEqual(ran, [])
    t.match(requests[1].messages.at(-1).content, /The tools are: wx/)
  }
})

test('when one of a reply’s written calls cannot be read, none is run', async (t) => {
  for (const broken of [
    '<tool_call>{"name":"wx","arguments":{"city":"Ro',
    '<function=wx><parameter=city>Ro',
  ]) {
    const { requests, ran } = await runOnWire([saying(`<tool_call>${call}</tool_call>\n${broken}`), answer])
    t.deepEqual(ran, [])
    t.match(requests[1].messages.at(-1).content, /no readable tool call/)
  }
})

const scrap = fc.constantFrom(
  ...callMarkers,
  ...[
    '</tool_call>',
    '</function>',
    '<parameter=city>',
    '</parameter>',
    '<think>',
    '</think>',
    '```',
    '```json',
  ],
  ...['wx', 'wx(', '[ARGS]', 'city=', '"name":', '"arguments":', '__proto__', 'None', call, 'Look.'],
  ...'{}[]()"\'\\,:=<> \n😀',
)
const scraps = fc.array(scrap, { maxLength: 12 }).map((all) => all.join(''))
const awkward = fc.oneof(scraps, fc.string({ unit: 'binary' }))
const argumentsOf = ({ arguments: given }) => (typeof given === 'string' ? parseLoosely(given) : given)

/** Each writes a call whose one argument is this JSON string. */
const writers = [
  (city) => `{"name":"wx","arguments":{"city":${city}}}`,
  (city) => `Looking.\n<tool_call>\n{name: 'wx', arguments: {city: ${city},}}\n</tool_call>`,
  (city) => `[TOOL_CALLS]wx[ARGS]{"city":${city}}`,
  (city) => `<|tool_call_start|>[wx(city=${city})]<|tool_call_end|>`,
  (city) => `<|channel|>commentary to=functions.wx <|message|>{"city":${city}}<|call|>`,
  (city) => `<function=wx>{"city":${city}}</function>`,
]

test('whatever an argument holds, it is read exactly, and a call that is cut off inside it is not read', (t) => {
  const property = fc.property(fc.constantFrom(...writers), awkward, fc.nat(), (write, city, cut) => {
    const json = JSON.stringify(city)
    assert.deepEqual(writtenCalls(write(json), [weather]).calls.map(argumentsOf), [{ city }])
    const [opening] = write('\0').split('\0')
    const broken = writtenCalls(opening + json.slice(0, cut % json.length), [weather])
    assert.deepEqual(broken?.calls ?? [], [])
  })
  t.doesNotThrow(() => fc.assert(property, fuzzing(500)))
  t.end()
})

test('any reply comes to the same text and calls however it is divided, and that text is what is shown', (t) => {
  function read(pieces) {
    const events = []
    const prose = new Prose((event) => events.push(event), 'calls')
    for (const piece of pieces) prose.add(piece)
    const content = prose.end()
    const { text, calls } = writtenCalls(content, [weather]) ?? { text: content, calls: [] }
    prose.settle(text)
    assert.equal(shown(events), text)
    return { text, calls }
  }
  const property = fc.property(awkward, (reply) => assert.deepEqual(read([...reply]), read([reply])))
  t.doesNotThrow(() => fc.assert(property, fuzzing(1_000)))
  t.end()
})
