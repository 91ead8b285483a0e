import OpenAI from 'openai'

export function run({ baseURL, model, prompt, tools, maxSteps, onText }) {
  const client = new OpenAI({ baseURL, apiKey: 'unused', maxRetries: 0, dangerouslyAllowBrowser: true })
  const body = {
    model,
    stream: true,
    messages: [{ role: 'user', content: prompt }],
    tools: tools.map(({ execute, ...definition }) => ({
      type: 'function',
      function: { ...definition, parse: JSON.parse, function: execute },
    })),
  }
  return client.chat.completions
    .runTools(body, { maxChatCompletions: maxSteps })
    .on('content', (delta) => onText(delta.length))
    .finalContent()
}
