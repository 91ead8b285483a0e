// The least a tool loop can do: no validation, retries, events or error recovery.
import { createParser } from 'eventsource-parser'

export async function run({ baseURL, model, prompt, tools, maxSteps, onText }) {
  const messages = [{ role: 'user', content: prompt }]
  const definitions = tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }))
  for (let step = 0; step < maxSteps; step++) {
    const response = await fetch(`${baseURL}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ model, messages, tools: definitions, stream: true }),
    })
    if (!response.ok) throw new Error(await response.text())
    let text = ''
    const calls = []
    const parser = createParser({
      onEvent({ data }) {
        if (data === '[DONE]') return
        const delta = JSON.parse(data).choices[0]?.delta
        if (delta?.content) {
          text += delta.content
          onText(delta.content.length)
        }
        for (const { index, id, function: fn } of delta?.tool_calls ?? []) {
          calls[index] ??= { id, type: 'function', function: { name: fn.name, arguments: '' } }
          calls[index].function.arguments += fn.arguments
        }
      },
    })
    const decoder = new TextDecoder()
    for await (const bytes of response.body) parser.feed(decoder.decode(bytes, { stream: true }))
    if (calls.length === 0) return text
    messages.push({ role: 'assistant', content: text, tool_calls: calls })
    for (const { id, function: fn } of calls) {
      const content = await tools.find((tool) => tool.name === fn.name).execute(JSON.parse(fn.arguments))
      messages.push({ role: 'tool', tool_call_id: id, content })
    }
  }
}
