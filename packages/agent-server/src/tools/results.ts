import type { InkwardenError, ToolResult } from '@inkwarden/protocol/run'
import { stateOf, type Operation, type StoredCard } from '../ledger/cards.js'
import { counted } from '../story/counted.js'

export type CallResult = Omit<ToolResult, 'callId'>

export function failure(error: InkwardenError): CallResult {
  const wait = error.retryAfter === undefined ? '' : ` ${error.remedy}`
  return { text: error.message + wait, error: error.code }
}

/** What each call on a card came to, in words for the model. It follows the card, so a re-sent call gets the same answer. */
export function resultsOf(card: StoredCard, calls: number): CallResult[] {
  return Array.from({ length: calls }, (_, call) => {
    const operations = card.operations.filter((operation) => operation.call === call)
    const summary = operations.map(({ line }) => line.summary).join('; ')
    const state = stateOf(card)
    if (state === 'waiting')
      return { summary, text: `Waiting for the writer’s approval: ${summary}.`, waitingOn: card.id }
    if (operations.length > 0 && operations.every(({ line }) => line.declined)) {
      return { summary, text: `The writer said no to: ${summary}. Do not try it again.`, error: 'declined' }
    }
    if (state === 'stale' || state === 'expired') {
      const cause = card.problem ?? 'The proposal expired.'
      return {
        summary,
        text: `Not done. ${cause} Read it again, then propose the change again if it still applies.`,
        error: 'not_applied',
      }
    }
    if (state === 'undone')
      return { summary, text: `This was done earlier, and the writer has since undone it: ${summary}.` }
    return { summary, text: operations.map(outcome).join('\n') || 'Nothing needed changing.' }
  })
}

function outcome({ line, idle, words, findings = [] }: Operation): string {
  if (line.declined) return `The writer said no to: ${line.summary}.`
  if (idle) return `Nothing changed, because it is already so: ${line.summary}.`
  const count = words === undefined ? '' : ` The note has ${counted(words, 'word')}.`
  const found = findings.map(({ level, message }) => `\nNew ${level}: ${message}`).join('')
  return `Done${line.suggested ? ', as a suggestion' : ''}: ${line.summary}.${count}${found}`
}
