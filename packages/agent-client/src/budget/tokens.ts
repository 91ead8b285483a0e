import type { Message } from '@inkwarden/protocol/run'
import { memo } from '../memo.js'

/** Tokens for one UTF-16 code unit: in ASCII; in Greek, Cyrillic, Arabic and accented Latin; in Chinese and the rest. */
const ascii = 0.27
const alphabetic = 0.5
const ideographic = 1.2
/** What a chat template puts around a message or a call. */
const framing = 6

/** A guess that needs no tokenizer and errs a little high. A run corrects it by what the server reports. */
export function estimateTokens(text: string): number {
  const first = text.search(/[\u0080-\uffff]/)
  if (first < 0) return Math.ceil(text.length * ascii)
  let tokens = first * ascii
  for (let index = first; index < text.length; index++) {
    const unit = text.charCodeAt(index)
    tokens += unit < 0x80 ? ascii : unit < 0x800 ? alphabetic : ideographic
  }
  return Math.ceil(tokens)
}

export const messageTokens = memo((message: Message): number => {
  const own = framing + estimateTokens(message.text)
  if (message.role !== 'assistant') return own
  const { source: _source, ids: _ids, ...thinking } = message.replay ?? {}
  return own + message.calls.length * framing + estimateTokens(JSON.stringify([message.calls, thinking]))
})

export function historyTokens(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + messageTokens(message), 0)
}
