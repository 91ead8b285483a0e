import { doneBy, type StoredCard } from '../../ledger/cards.js'
import { charactersFor, cutAt } from '../../tools/pages.js'
import type { Enclosure } from '../briefing.js'
import type { Marker } from '../../tools/marker.js'
import type { Preparing } from './course.js'

/** What some cards did, in the ledger's words. */
export function summariesOf(cards: readonly StoredCard[] = []): string[] {
  return [...new Set(cards.flatMap(doneBy).map(({ line }) => line.summary))]
}

export function shortened(text: string, tokens: number): string {
  const end = cutAt(text, 0, Math.max(20, charactersFor(text, tokens)))
  return end < text.length ? `${text.slice(0, end).trim()}…` : text
}

/** Lines that share some tokens evenly. */
export function fitted(lines: readonly string[], tokens: number): string {
  return lines.map((line) => shortened(line, tokens / lines.length)).join('\n')
}

/** A part of a step's message that names notes and quotes none. */
export async function enclosed(marker: Marker, label: string, text: string): Promise<Enclosure> {
  return { kind: 'history', label, text: `${label}:\n${await marker.mark(text, { sources: [] })}` }
}

/** For a step that is run again, the order to look first, and what the ledger says its earlier runs did. */
export async function earlierTries(
  { step, runs, cards, contextTokens }: Preparing,
  marker: Marker,
): Promise<Enclosure[]> {
  if (!('id' in step) || !runs.some(({ stepId }) => stepId === step.id)) return []
  const done = summariesOf((await cards()).get(step.id))
  const made =
    done.length > 0
      ? `It had already done this:\n${fitted(done, contextTokens * 0.05)}`
      : 'It had changed nothing yet.'
  return [
    await enclosed(
      marker,
      'An earlier try',
      `This step was cut short. Look at what exists first, and do only what is left. ${made}`,
    ),
  ]
}
