import type { InkwardenError, ToolResult } from '@inkwarden/protocol/run'
import { stateOf, type Operation, type StoredCard } from '../ledger/cards.js'
import { counted } from '../story/counted.js'
import type { Marker } from './marker.js'

export type CallResult = Omit<ToolResult, 'callId'>

export function failure(error: InkwardenError): CallResult {
  const wait = error.retryAfter === undefined ? '' : ` ${error.remedy}`
  return { text: error.message + wait, error: error.code }
}

/** What each call on a card came to, in words for the model. It follows the card, so a re-sent call gets the same answer. */
export function resultsOf(marker: Marker, card: StoredCard, calls: number): Promise<CallResult[]> {
  return Promise.all(
    outcomesOf(card, calls).map(async (result, call) => {
      const named = card.operations
        .filter((operation) => operation.call === call)
        .map((each): Pick<Operation, 'line' | 'findings' | 'compiled'> =>
          card.state === 'waiting' ? { line: each.line } : each,
        )
        .flatMap(({ line, findings = [], compiled }) =>
          [
            line.noteId ?? [],
            findings.map(({ notes, records }) => [...notes, ...records]),
            compiled?.findings.map(({ record }) => record) ?? [],
          ].flat(2),
        )
      return { ...result, text: await marker.mark(result.text, { sources: [], named }) }
    }),
  )
}

function outcomesOf(card: StoredCard, calls: number): CallResult[] {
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

function compilerLines({ findings, more }: NonNullable<Operation['compiled']>): string {
  const lines = findings.map(({ level, message }) => `\nCompiler ${level}: ${message}`).join('')
  return more > 0 ? `${lines}\n(${more} more: use read_graph to compile.)` : lines
}

function outcome({ line, idle, words, findings = [], compiled }: Operation): string {
  if (line.declined) return `The writer said no to: ${line.summary}.`
  if (idle) return `Nothing changed, because it is already so: ${line.summary}.`
  const count = words === undefined ? '' : ` The note has ${counted(words, 'word')}.`
  const impact = line.command.startsWith('text.')
    ? (line.impact ?? []).map((each) => `\n${each}.`).join('')
    : ''
  // An empty argument empties its field, which a model that only meant to leave it out must be told.
  const emptied = (line.fields ?? []).filter(({ before, after }) => before && !after).map(({ name }) => name)
  const lost = line.command === 'record.update' || line.command === 'note.update' ? emptied.join(', ') : ''
  const found = findings.map(({ level, message }) => `\nNew ${level}: ${message}`).join('')
  const more = findings.at(-1)?.more
  const unlisted = more ? `\n(${counted(more, 'more new finding')}: use check.)` : ''
  return `Done${line.suggested ? ', as a suggestion' : ''}: ${line.summary}.${count}${lost && ` Now empty: ${lost}.`}${impact}${found}${unlisted}${compiled ? compilerLines(compiled) : ''}`
}
