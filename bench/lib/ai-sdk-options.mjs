import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { isStepCount, jsonSchema, tool } from 'ai'

export const options = ({ baseURL, model, prompt, tools, maxSteps }) => ({
  model: createOpenAICompatible({ name: 'bench', baseURL, apiKey: 'unused' })(model),
  prompt,
  tools: Object.fromEntries(
    tools.map(({ name, description, parameters, execute }) => [
      name,
      tool({ description, inputSchema: jsonSchema(parameters), execute }),
    ]),
  ),
  stopWhen: isStepCount(maxSteps),
  maxRetries: 0,
  telemetry: { isEnabled: false },
})
