// The evals' baseline: what a developer would write with Vercel's AI SDK over the same tools and messages.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { generateText, isStepCount, jsonSchema, tool } from 'ai'

/** `baseURL` is an OpenAI-compatible address. Returns the loop that evals/harness.js hands a run's grant to. */
export function baselineFor({ baseURL, apiKey, model, fetch: modelFetch }) {
  const provider = createOpenAICompatible({ name: 'baseline', baseURL, apiKey, fetch: modelFetch })
  return async ({ url, grant: { token, setup }, limits }) => {
    const calls = []
    let repairs = 0
    async function callTool(name, given) {
      const response = await fetch(`${url}/mcp`, {
        method: 'POST',
        headers: {
          authorization: `Bearer ${token}`,
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
        },
        body: JSON.stringify({
          jsonrpc: '2.0',
          id: 1,
          method: 'tools/call',
          params: { name, arguments: given },
        }),
      })
      const { result, error } = await response.json()
      if (error || result.isError) repairs++
      return error?.message ?? result.content[0].text
    }
    const tools = setup.tools.map(({ name, description, parameters }) => [
      name,
      tool({ description, inputSchema: jsonSchema(parameters), execute: (given) => callTool(name, given) }),
    ])
    try {
      const { text } = await generateText({
        model: provider(model),
        instructions: setup.instructions,
        prompt: setup.messages.at(-1).text,
        tools: Object.fromEntries(tools),
        stopWhen: isStepCount(limits.calls),
        maxOutputTokens: limits.tokens,
        temperature: 0,
        onStepFinish: ({ text, toolCalls, usage }) =>
          calls.push({
            text,
            calls: toolCalls.map(({ toolName, input }) => ({ name: toolName, arguments: input })),
            usage: { input: usage.inputTokens, output: usage.outputTokens },
          }),
      })
      return { answer: text, calls, repairs }
    } catch (error) {
      return { answer: '', calls, repairs, error: error.message }
    }
  }
}
