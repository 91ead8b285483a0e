// The built SDK with its default settings, and a context that needs no compaction.
import { compatibleModel, runAgent } from '../../packages/agent-client/dist/index.js'

export async function run({ baseURL, model, prompt, tools, maxSteps, onText }) {
  const { text, error } = await runAgent({
    model: compatibleModel({ baseUrl: baseURL, model, contextTokens: 1_000_000 }),
    prompt,
    tools,
    maxSteps,
    onEvent(event) {
      if (event.type === 'text') onText(event.text.length)
    },
  })
  if (error) throw new Error(error.message)
  return text
}
