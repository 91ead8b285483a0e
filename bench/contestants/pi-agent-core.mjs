import { Agent } from '@earendil-works/pi-agent-core'
import { streamSimple } from '@earendil-works/pi-ai/api/openai-completions'

export async function run({ baseURL, model, prompt, tools, onText }) {
  const agent = new Agent({
    initialState: {
      model: {
        id: model,
        name: model,
        api: 'openai-completions',
        provider: 'bench',
        baseUrl: baseURL,
        reasoning: false,
        input: ['text'],
        cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
        contextWindow: 1_000_000,
        maxTokens: 100_000,
      },
      tools: tools.map(({ execute, ...definition }) => ({
        ...definition,
        label: definition.name,
        execute: async (_id, args) => ({
          content: [{ type: 'text', text: await execute(args) }],
          details: {},
        }),
      })),
    },
    streamFn: (target, context, options) =>
      streamSimple(target, context, { ...options, apiKey: 'unused', maxRetries: 0 }),
  })
  agent.subscribe(({ assistantMessageEvent: event }) => {
    if (event?.type === 'text_delta') onText(event.delta.length)
  })
  await agent.prompt(prompt)
  const last = agent.state.messages.at(-1)
  if (last.errorMessage) throw new Error(last.errorMessage)
  return last.content.map((part) => part.text).join('')
}
