// Shared by the scripted server (what to send) and the worker (what must come out).
const fill = (unit, length) => unit.repeat(Math.ceil(length / unit.length)).slice(0, length)
const split = (text) => text.match(/[^]{1,4}/g) ?? []
const PROSE = 'The quick brown fox jumps over the lazy dog. '

export const TOOL_RESULT = fill('id=17 name="widget" status=ready\n', 6000)

export const TOOLS = Array.from({ length: 35 }, (_, i) => ({
  name: `tool_${i}`,
  description: `Tool ${i}. Looks up records matching a query and returns them as text.`,
  parameters: {
    type: 'object',
    properties: {
      query: { type: 'string', description: 'What to look for' },
      limit: { type: 'integer', minimum: 1, maximum: 100 },
      order: { type: 'string', enum: ['asc', 'desc'] },
      tags: { type: 'array', items: { type: 'string' } },
    },
    required: ['query'],
    additionalProperties: false,
  },
}))

/** JSON of exactly `length` characters: one string of source code, with escapes. */
function longArguments(length) {
  const line = 'const label = "item " + index; // keep\n'
  const room = length - '{"query":""}'.length
  const escaped = JSON.stringify(line).length - 2
  return JSON.stringify({ query: line.repeat(Math.floor(room / escaped)) + 'x'.repeat(room % escaped) })
}

/** A workload is `calls` (one per model step) followed by the answer `text`. All deltas are 4 characters. */
export function workloads() {
  const call = (i, json) => ({ name: `tool_${i % TOOLS.length}`, json, deltas: split(json) })
  const make = (tools, calls, text) => ({ tools, calls, text, deltas: split(text) })
  const step = (_, i) => call(i, JSON.stringify({ query: `records for step ${i}`, limit: 10 }))
  return {
    text: make([], [], fill(PROSE, 20_000 * 4)),
    loop: make(TOOLS, Array.from({ length: 40 }, step), 'All done.'),
    args: make(TOOLS.slice(0, 1), [call(0, longArguments(60_000))], 'All done.'),
    // Four times as long, to show whether the cost is linear.
    args4: make(TOOLS.slice(0, 1), [call(0, longArguments(240_000))], 'All done.'),
  }
}
