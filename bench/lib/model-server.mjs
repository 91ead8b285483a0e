// Scripted chat-completions endpoint. `model` names the workload; the count of tool results picks the step.
import assert from 'node:assert/strict'
import { createServer } from 'node:http'
import { Readable } from 'node:stream'
import { json } from 'node:stream/consumers'
import { TOOL_RESULT, workloads } from './workloads.mjs'

const event = (body) =>
  Buffer.from(
    `data: ${JSON.stringify({ id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model: 'bench', ...body })}\n\n`,
  )
const chunk = (delta, finish_reason = null) => event({ choices: [{ index: 0, delta, finish_reason }] })
const ending = (reason) => [
  chunk({}, reason),
  event({ choices: [], usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 } }),
  Buffer.from('data: [DONE]\n\n'),
]
const callStep = ({ name, deltas }, i) => [
  chunk({
    role: 'assistant',
    tool_calls: [{ index: 0, id: `call_${i}`, type: 'function', function: { name, arguments: '' } }],
  }),
  ...deltas.map((delta) => chunk({ tool_calls: [{ index: 0, function: { arguments: delta } }] })),
  ...ending('tool_calls'),
]
const textStep = (deltas) => [
  chunk({ role: 'assistant', content: '' }),
  ...deltas.map((content) => chunk({ content })),
  ...ending('stop'),
]

const all = workloads()
const scripts = Object.fromEntries(
  Object.entries(all).map(([name, w]) => [name, [...w.calls.map(callStep), textStep(w.deltas)]]),
)

const server = createServer({ keepAliveTimeout: 600_000 }, async (req, res) => {
  try {
    const { model, messages, tools = [], stream } = await json(req)
    const results = messages.filter((m) => m.role === 'tool')
    assert.equal(stream, true)
    assert.equal(tools.length, all[model].tools.length, 'tool definitions missing')
    results.forEach(({ tool_call_id, content }, i) => {
      assert.equal(tool_call_id, `call_${i}`)
      assert.ok(
        (typeof content === 'string' ? content : content[0].text) === TOOL_RESULT,
        'tool result altered',
      )
    })
    const events = Readable.from(scripts[model][results.length]) // one HTTP chunk per event, no delay
    events.pipe(res.writeHead(200, { 'content-type': 'text/event-stream' }))
  } catch (error) {
    res
      .writeHead(400, { 'content-type': 'application/json' })
      .end(JSON.stringify({ error: { message: error.message } }))
  }
})
server.listen(0, '127.0.0.1', () => process.send({ port: server.address().port }))
process.on('disconnect', () => process.exit())
