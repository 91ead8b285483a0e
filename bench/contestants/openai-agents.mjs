import {
  Agent,
  OpenAIChatCompletionsModel,
  Runner,
  setTracingDisabled,
  setTraceProcessors,
  tool,
} from '@openai/agents'
import OpenAI from 'openai'

setTracingDisabled(true)
setTraceProcessors([])

export async function run({ baseURL, model, prompt, tools, maxSteps, onText }) {
  const client = new OpenAI({ baseURL, apiKey: 'unused', maxRetries: 0, dangerouslyAllowBrowser: true })
  const agent = new Agent({
    name: 'bench',
    model: new OpenAIChatCompletionsModel(client, model),
    tools: tools.map((definition) => tool({ ...definition, strict: false })),
  })
  const result = await new Runner({ tracingDisabled: true }).run(agent, prompt, {
    stream: true,
    maxTurns: maxSteps,
  })
  for await (const event of result) {
    if (event.type === 'raw_model_stream_event' && event.data.type === 'output_text_delta')
      onText(event.data.delta.length)
  }
  await result.completed
  return result.finalOutput
}
