import test from 'tape'
import { answer, callDelta, delta, ended, ofType, oslo, runOnWire, saying, shown, trickle } from './wire.js'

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
