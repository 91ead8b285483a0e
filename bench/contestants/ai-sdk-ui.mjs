// One UIMessage snapshot per chunk, as a chat UI consumes them. No SSE hop and no rendering.
import { readUIMessageStream, streamText, toUIMessageStream } from 'ai'
import { options } from '../lib/ai-sdk-options.mjs'

export async function run(task) {
  const stream = toUIMessageStream({ stream: streamText(options(task)).stream })
  let text = ''
  for await (const message of readUIMessageStream({ stream, terminateOnError: true })) {
    const part = message.parts.at(-1)
    if (part?.type !== 'text') continue
    task.onText(part.text.length - text.length)
    text = part.text
  }
  return text
}
