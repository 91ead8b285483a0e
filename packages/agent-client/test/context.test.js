import { estimateTokens, historyOf, runAgent } from '@inkwarden/agent-client'
import { scriptedModel } from '@inkwarden/agent-client/testing'
import fc from 'fast-check'
import test from 'tape'
import { answer, eventStream, ofType, refusing, runOnWire } from './wire.js'

const fill = (unit, length) => unit.repeat(Math.ceil(length / unit.length)).slice(0, length)
const english = (length) => fill('The tide had left the “causeway” bare, and she crossed it. ', length)
const chinese = (length) => fill('潮水退了，她走过堤道。', length)
const tool = (name, execute) => ({ name, description: name, parameters: { type: 'object' }, execute })
const prompt = 'Read the whole book and say who crossed the causeway.'

/** A tokenizer that is not the estimate's: 3.5 characters of ASCII to a token, and `wide` tokens for any other. */
function countTokens({ messages, tools }, wide) {
  const text = JSON.stringify([messages, tools])
  const others = text.match(/[^ -~]/g)?.length ?? 0
  return Math.ceil((text.length - others) / 3.5 + others * wide)
}

/** An Ollama with 8,192 tokens, which refuses what does not fit and hides a call that runs out of room. */
function smallOllama(turnFor, wide = 1) {
  const tally = { steps: 0, refusedAt: [] }
  const script = (request) => {
    const input = countTokens(request, wide)
    if (input > 8_192)
      return (tally.refusedAt.push(tally.steps), refusing(400, 'the input length exceeds the context length'))
    const { text = '', calls = [] } = turnFor(tally.steps++, request)
    const message = { content: text, tool_calls: calls.map((call) => ({ function: call })) }
    const output = countTokens({ messages: message }, wide)
    const end = { done: true, prompt_eval_count: input, eval_count: output }
    return { frames: [input + output > 8_192 ? { ...end, done_reason: 'length' } : { ...end, message }] }
  }
  const options = {
    provider: 'ollama',
    server: { contextTokens: 8_192 },
    instructions: english(6_000),
    maxSteps: 31,
  }
  return { script, tally, options }
}

function isValid(messages) {
  const roles = messages.flatMap((message) => {
    if (message.role === 'tool') return []
    return [message.role, ...(message.calls ?? []).map(({ id }) => id)]
  })
  const found = messages.map((message) => message.callId ?? message.role)
  return messages[0].role === 'user' && found.join() === roles.join()
}

test('the estimate knows that Chinese takes about a token a character', (t) => {
  t.deepEqual(
    [english(1_000), chinese(1_000), ''].map((text) => Math.round(estimateTokens(text) / 100)),
    [3, 12, 0],
  )
  t.end()
})

for (const [language, page, wide] of [
  ['English', english, 1],
  ['Chinese', chinese, 0.7],
  ['costly Chinese', chinese, 2],
]) {
  test(`a 30-step run over a long book in ${language} completes in 8,192 tokens`, async (t) => {
    const { script, tally, options } = smallOllama(
      (step) =>
        step < 30 ? { text: `Noted ${step}.`, calls: [{ name: 'read', arguments: { page: step } }] } : answer,
      wide,
    )
    const tools = [tool('read', ({ page: number }) => `${page(6_000)} End of page ${number}.`)]
    const { outcome, requests } = await runOnWire(script, { ...options, tools, prompt })
    t.deepEqual([outcome, tally.steps], ['done', 31])
    t.deepEqual(
      [...new Set(tally.refusedAt)],
      wide > 1 ? [1] : [],
      'reported usage keeps later steps from overflowing',
    )
    t.ok(
      requests.every(({ messages }) => messages[1].content.startsWith(prompt)),
      'the request is in every one',
    )
    t.match(requests.at(-1).messages.at(-1).content, /End of page 29\.$/)
    t.match(JSON.stringify(requests.at(-1).messages), /Noted 25\./, 'the model’s own notes outlast the pages')
    const cut = requests.slice(3).filter(({ messages }) => messages.at(-1).content.includes('cut to fit'))
    t.equal(cut.length > 0, wide > 1, 'once the rate is known, a page is cut only if it cannot fit')
  })
}

test('a 3,000-word chapter is written in parts in 8,192 tokens, each part seeing the end of the last', async (t) => {
  const parts = []
  const sawEnd = []
  let words = 3_000
  const { script, options } = smallOllama((step, { messages }) => {
    words = Number(messages.at(-1).content.match(/at most (\d+) words/)?.[1] ?? words)
    if (parts.length > 0) sawEnd.push(JSON.stringify(messages).includes(`End of part ${parts.length}.`))
    if (parts.join(' ').split(' ').length >= 3_000) return answer
    return {
      calls: [
        { name: 'append', arguments: { text: `${'water '.repeat(words)}End of part ${parts.length + 1}.` } },
      ],
    }
  })
  const tools = [tool('append', ({ text }) => `Saved part ${parts.push(text)}.`)]
  const { outcome, events } = await runOnWire(script, {
    ...options,
    tools,
    prompt: `${english(6_000)} Write it.`,
  })
  t.deepEqual([outcome, parts.length, new Set(sawEnd)], ['done', 5, new Set([true])])
  t.ok(ofType(events, 'compaction').length > 0)
})

test('so that the prompt is not re-read, each request on the wire starts with the last, between rare compactions', async (t) => {
  for (const provider of ['ollama', 'compatible']) {
    const compactedBefore = new Set()
    let step = 0
    const script = () =>
      ++step % 7 === 0 ? {} : { calls: [{ name: 'read', arguments: step % 5 ? { step } : '{"a" 1}' }] }
    const { requests } = await runOnWire(script, {
      provider,
      instructions: 'Be brief.',
      maxSteps: 40,
      server: { contextTokens: 16_384 },
      tools: [tool('read', () => english(6_000))],
      onEvent: ({ type }) => type === 'compaction' && compactedBefore.add(step),
    })
    const broken = requests.flatMap(({ messages, ...fixed }, index) => {
      const { messages: before, ...fixedBefore } = requests[Math.max(0, index - 1)]
      return JSON.stringify([fixed, messages.slice(0, before.length)]) ===
        JSON.stringify([fixedBefore, before])
        ? []
        : [index]
    })
    t.equal(requests.length, 40)
    t.deepEqual(broken, [...compactedBefore])
    t.ok(broken.length > 0 && broken.length <= 6)
  }
})

test('overflow looks different everywhere, and is always answered by compacting', async (t) => {
  const messages = Array.from({ length: 6 }, () => [
    { role: 'user', text: english(2_000) },
    { role: 'assistant', text: english(2_000), calls: [] },
  ]).flat()
  for (const refusal of [
    refusing(400, 'the input length exceeds the context length'),
    refusing(400, { type: 'exceed_context_size_error', message: 'too big', n_ctx: 4_096 }),
    refusing(400, { message: "This model's maximum context length is 4096 tokens." }),
    refusing(400, { message: 'prompt is too long: 9000 tokens > 4096 maximum' }),
    refusing(500, 'no user query found in messages'),
    { frames: [{ error: { message: 'Trying to keep the first 9000 tokens when context the overflows.' } }] },
    eventStream(),
  ]) {
    const script = (request) => (countTokens(request, 1) > 2_000 ? refusal : answer)
    const { outcome, requests } = await runOnWire(script, { messages, prompt })
    t.equal(outcome, 'done')
    t.ok(requests.at(-1).messages.at(-1).content.endsWith(prompt))
  }
  const hopeless = await runOnWire(() => refusing(400, 'context length exceeded'))
  t.deepEqual([hopeless.error.code, hopeless.requests.length], ['context_overflow', 1])
})

test('a request that cannot fit is refused with the sizes, not cut', async (t) => {
  const model = scriptedModel([answer], { contextTokens: 2_048 })
  const { error } = await runAgent({ model, prompt: chinese(2_000) })
  t.match(error.message, /about 24\d\d tokens.*holds 2048/)
  t.equal(model.requests.length, 0)
})

test('in any run, every request is valid, fits and holds the request, and so is the history at any event', async (t) => {
  const size = fc.oneof(fc.nat(200), fc.nat(12_000))
  const turn = fc.record({
    said: size,
    calls: fc.array(fc.tuple(size, size), { minLength: 1, maxLength: 4 }),
  })
  const earlier = fc.array(fc.tuple(size, size), { maxLength: 5 })
  const property = fc.asyncProperty(
    earlier,
    fc.array(turn, { maxLength: 12 }),
    fc.integer({ min: 2_048, max: 20_000 }),
    async (exchanges, turns, contextTokens) => {
      const script = turns.map(({ said, calls }, step) => ({
        text: english(said),
        calls: calls.map(([sent, back]) => ({
          name: 'echo',
          arguments: { step, back, text: english(sent) },
        })),
      }))
      const model = scriptedModel([...script, answer], { contextTokens })
      const messages = exchanges.flatMap(([asked, said]) => [
        { role: 'user', text: english(asked) },
        { role: 'assistant', text: english(said), calls: [] },
      ])
      messages.push({ role: 'user', text: prompt })
      const events = []
      const onEvent = (event) => event.type !== 'text' && events.push(JSON.parse(JSON.stringify(event)))
      const result = await runAgent({
        model,
        messages,
        tools: [tool('echo', ({ back }) => english(back))],
        onEvent,
      })
      const tokensOf = (sent) =>
        estimateTokens(sent.map(({ text, calls }) => text + JSON.stringify(calls ?? '')).join(''))
      return (
        result.outcome === 'done' &&
        JSON.stringify(historyOf(messages, events)) === JSON.stringify(result.messages) &&
        events.every((_, end) => isValid(historyOf(messages, events.slice(0, end)))) &&
        model.requests.every(
          ({ messages: sent }) =>
            isValid(sent) && tokensOf(sent) < contextTokens && sent.some(({ text }) => text === prompt),
        )
      )
    },
  )
  const { failed, counterexample } = await fc.check(property, { seed: 4, numRuns: 80 })
  t.notOk(failed, failed ? JSON.stringify(counterexample) : 'holds')
})
