import { estimateTokens, historyOf } from '@inkwarden/agent-client'
import type { Sent, SentKind, SentPart } from '@inkwarden/protocol'
import type { Guide, Message, ToolDefinition } from '@inkwarden/protocol/run'
import type { Sql } from '../db/tables.js'
import { wholeGuide } from './guide/guide.js'
import { historyBefore } from './history.js'
import { instructions } from './instructions.js'
import { eventsOf, type StoredRun } from './stored-run.js'

type Part = Omit<SentPart, 'tokens'>

function partOf(kind: SentKind, message: Message): Part {
  if (message.role === 'tool') return { kind, label: `Result of ${message.name}`, text: message.text }
  if (message.role === 'user') return { kind, label: message.aside ? 'Inkwarden' : 'You', text: message.text }
  const calls = message.calls.map(({ name, arguments: given }) => `${name} ${JSON.stringify(given)}`)
  return { kind, label: 'The agent', text: [message.text, ...calls].filter(Boolean).join('\n') }
}

function requestParts({ sent, parts = [] }: StoredRun['request']): Part[] {
  let end = 0
  return parts.map(({ length, ...part }) => ({ ...part, text: sent.slice(end, (end += length)) }))
}

function guidedParts({ instructions, examples, later = [], ...first }: Guide): Part[] {
  const prompts = [first, ...later].flatMap(({ sort, questions = [], changes }) => [
    ['To sort the request', sort],
    ...questions.map(({ prompt }, round) => [
      round === 0 ? 'To answer a question' : 'To look further',
      prompt,
    ]),
    ...Object.entries(changes).map(([name, form]) => [
      `To ${name}`,
      typeof form === 'string' ? '' : form.prompt + (form.draft?.ending ?? ''),
    ]),
  ])
  return [
    { kind: 'instructions', label: 'Instructions', text: instructions },
    { kind: 'instructions', label: 'Worked examples', text: examples.map(({ text }) => text).join('\n\n') },
    ...prompts.flatMap(([label = '', text]): Part[] => (text ? [{ kind: 'request', label, text }] : [])),
  ]
}

/** A run's context at its latest finished model call, or at its first. It is rebuilt as the loop built it. */
export async function sentBy(sql: Sql, run: StoredRun, tools: readonly ToolDefinition[]): Promise<Sent> {
  const { guide, form, sent, contextTokens } = run.request
  const events = await eventsOf(sql, run)
  const latest = events.findLast((event) => event.type === 'reply')
  const before = latest ? events.slice(0, events.lastIndexOf(latest)) : []
  const history = guide ? [] : await historyBefore(sql, run.chatId ?? '', run.position)
  // What was streamed of the latest reply is its output, and a retraction takes it away.
  const messages = historyOf([...history, { role: 'user', text: sent }], [...before, { type: 'retract' }])
  const request = messages.findLastIndex((message) => message.role === 'user' && !message.aside)
  const parts: Part[] = guide
    ? guidedParts(wholeGuide(guide))
    : [
        { kind: 'instructions', label: 'Instructions', text: form?.instructions ?? instructions[run.mode] },
        ...(form ? [] : tools).map(({ name, description, parameters }): Part => {
          return { kind: 'tools', label: name, text: JSON.stringify({ name, description, parameters }) }
        }),
        ...messages.slice(0, request).map((message) => partOf('history', message)),
        ...requestParts(run.request),
        ...messages.slice(request + 1).map((message) => partOf('steps', message)),
      ]
  return {
    parts: parts.map((part) => ({ ...part, tokens: estimateTokens(part.text) })),
    guided: guide !== undefined,
    calls: run.steps,
    counted: latest?.usage.input || undefined,
    contextTokens,
  }
}
