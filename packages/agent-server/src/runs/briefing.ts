import { estimateTokens } from '@inkwarden/agent-client'
import { isBrief, limits, type RunRequest } from '@inkwarden/protocol'
import type { Message } from '@inkwarden/protocol/run'
import type { Reading } from '../authority/reading.js'
import { nameOf } from '../story/naming.js'
import { charactersFor, cutAt } from '../tools/pages.js'
import { readPage } from '../tools/read.js'
import type { Given } from '../tools/tool.js'

/** Shares of the model's context. The rest is for instructions, tools, history and the answer. */
const share = { page: 0.2, brief: 0.12, selection: 0.15, notes: 0.25 }
const fewestUsefulTokens = 150

export const pageTokensFor = (contextTokens: number): number => Math.floor(contextTokens * share.page)

export interface Briefing {
  /** The user message: what goes along with the request, then the request. */
  text: string
  given: Given[]
  /** What was cut, each a sentence for the person. */
  shortened: string[]
}

/** Puts the brief, the mentioned notes and the selection in front of a request, within the model's context. */
export async function brief(
  reading: Reading,
  request: RunRequest,
  contextTokens: number,
  history: readonly Message[],
): Promise<Briefing> {
  const { story } = reading
  const parts: string[] = []
  const given: Given[] = []
  const shortened: string[] = []
  const fit = (text: string, mostCharacters: number, tokens: number, what: string): string => {
    const end = cutAt(text, 0, Math.min(mostCharacters, charactersFor(text, tokens)))
    if (end < text.length)
      shortened.push(`Only the first ${end.toLocaleString('en')} characters of ${what} were sent.`)
    return text.slice(0, end).trim()
  }

  const briefNote = story.children(null).find(isBrief)
  const briefText = briefNote && (await reading.markdown(briefNote.id, 'settled'))
  if (briefText) {
    const part = `Story brief:\n${fit(briefText, limits.brief, contextTokens * share.brief, 'the story brief')}`
    if (!stillHolds(history, part, contextTokens)) parts.push(part)
  }

  const open = request.openNote === undefined ? undefined : story.note(request.openNote)
  const notes = [...new Set([...request.mentions.map((id) => story.note(id)), ...(open ? [open] : [])])]
  let tokensLeft = contextTokens * share.notes
  for (const [index, note] of notes.entries()) {
    const pageTokens = Math.min(
      pageTokensFor(contextTokens),
      Math.max(fewestUsefulTokens, tokensLeft / (notes.length - index)),
    )
    const page =
      tokensLeft < fewestUsefulTokens ? undefined : await readPage({ reading, pageTokens }, note, 1)
    const [part] = page?.given ?? []
    if (!page || !part) {
      parts.push(`[[${nameOf(story, note)}]] is meant too. Read it if you need it.`)
      shortened.push(`“${note.title}” was named but not sent; the agent can read it.`)
      continue
    }
    const partial = part.end < part.length
    const text =
      partial && pageTokens < pageTokensFor(contextTokens)
        ? page.text.replace(/\[Page .*\]$/, '[The rest is left out. Use read for all of it.]')
        : page.text
    if (partial) shortened.push(`Only the start of “${note.title}” was sent; the agent can read the rest.`)
    if (!stillHolds(history, text, contextTokens)) parts.push(text)
    given.push(part)
    tokensLeft -= estimateTokens(text)
  }

  if (open) parts.push(`The writer has [[${nameOf(story, open)}]] open.`)
  if (request.selection?.trim()) {
    parts.push(
      `They have selected:\n${fit(request.selection, limits.selection, contextTokens * share.selection, 'the selection')}`,
    )
  }
  const text =
    parts.length === 0 ? request.message : `${parts.join('\n\n---\n')}\n\n---\nRequest: ${request.message}`
  return { text, given, shortened }
}

/** Whether an earlier message holds this very text, in a history too short to be compacted soon. */
function stillHolds(history: readonly Message[], text: string, contextTokens: number): boolean {
  const heading = text.slice(0, text.indexOf('\n'))
  const latest = history.findLast(
    (message) => message.role === 'user' && message.text.includes(heading.replace(/ \(.*/, ' (')),
  )
  if (!latest?.text.includes(`${text}\n\n---\n`)) return false
  return history.reduce((sum, message) => sum + estimateTokens(message.text), 0) < contextTokens * 0.4
}
