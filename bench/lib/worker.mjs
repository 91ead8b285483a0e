// Hosts one contestant, so that no two share a heap or JIT state. Times and checks one run per message.
import assert from 'node:assert/strict'
import { cpuMs } from './harness.mjs'
import { TOOL_RESULT, workloads } from './workloads.mjs'

const [name, baseURL] = process.argv.slice(2)
const all = workloads()

let requests = 0
const realFetch = globalThis.fetch
globalThis.fetch = (input, init) => {
  const url = String(input.url ?? input)
  assert.ok(url.startsWith(`${baseURL}/`), `refused a request outside the scripted server: ${url}`)
  requests++
  return realFetch(input, init)
}
const { run } = await import(`../contestants/${name}.mjs`)

async function measure(model) {
  const workload = all[model]
  const calls = []
  const tools = workload.tools.map((tool) => ({
    ...structuredClone(tool),
    execute: async (args) => (calls.push([tool.name, args]), TOOL_RESULT),
  }))
  let streamed = 0
  const onText = (length) => (streamed += length)
  requests = 0

  const cpuStart = cpuMs()
  const text = await run({
    baseURL,
    model,
    prompt: 'Go.',
    tools,
    maxSteps: workload.calls.length + 5,
    onText,
  })
  const sample = { cpu: cpuMs() - cpuStart }

  assert.ok(text === workload.text, `wrong text (length ${text?.length}, expected ${workload.text.length})`)
  assert.equal(streamed, workload.text.length, 'streamed text length')
  assert.deepEqual(
    calls,
    workload.calls.map((call) => [call.name, JSON.parse(call.json)]),
  )
  assert.equal(requests, workload.calls.length + 1, 'request count')
  return sample
}

process.on('message', async (model) =>
  process.send(await measure(model).catch((error) => ({ error: error.message.slice(0, 300) }))),
)
process.on('disconnect', () => process.exit())
process.send('ready')
