import { streamText } from 'ai'
import { options } from '../lib/ai-sdk-options.mjs'

export async function run(task) {
  let text = ''
  for await (const part of streamText(options(task)).stream) {
    if (part.type === 'error') throw part.error
    if (part.type !== 'text-delta') continue
    text += part.text
    task.onText(part.text.length)
  }
  return text
}
