import { readFile } from 'node:fs/promises'
import { createModel, runAgent } from '@inkwarden/agent-client'

const [file, question] = process.argv.slice(2)
const { AI_PROVIDER = 'ollama', AI_MODEL_AGENT, AI_BASE_URL, AI_API_KEY } = process.env
if (!file || !question || !AI_MODEL_AGENT) {
  console.error('Usage: AI_MODEL_AGENT=MODEL node ask.js FILE QUESTION')
  process.exit(2)
}
const lines = (await readFile(file, 'utf8')).split(/\r?\n/)

const stop = new AbortController()
process.once('SIGINT', () => stop.abort())

const { outcome, text, error } = await runAgent({
  model: createModel({
    provider: /** @type {import('@inkwarden/agent-client').Provider} */ (AI_PROVIDER),
    model: AI_MODEL_AGENT,
    baseUrl: AI_BASE_URL,
    apiKey: AI_API_KEY,
  }),
  instructions: 'Answer from the file. Search it first, and give line numbers.',
  prompt: question,
  signal: stop.signal,
  tools: [
    {
      name: 'search',
      description: 'The first 20 lines of the file that contain a phrase',
      parameters: { type: 'object', properties: { phrase: { type: 'string' } }, required: ['phrase'] },
      /** @param {{ phrase: string }} input */
      execute({ phrase }) {
        console.error(`Searching for “${phrase}”`)
        const found = lines.flatMap((line, index) =>
          line.toLowerCase().includes(phrase.toLowerCase()) ? `${index + 1}: ${line}` : [],
        )
        return found.slice(0, 20).join('\n') || 'No line contains that. Try fewer words.'
      },
    },
  ],
})

if (text) console.log(text)
if (outcome !== 'done') {
  console.error(error ? `${error.message} ${error.remedy}` : `The run was ${outcome}.`)
  process.exitCode = 1
}
