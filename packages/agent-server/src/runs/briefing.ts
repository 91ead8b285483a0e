import { estimateTokens } from '@inkwarden/agent-client'
import { isBrief, limits, type Note, type RunRequest, type SentPart } from '@inkwarden/protocol'
import { asDocument, unmarked, type Message } from '@inkwarden/protocol/run'
import type { Reading } from '../authority/reading.js'
import { nameOf } from '../story/naming.js'
import { plainText } from '../text/index.js'
import type { Marker } from '../tools/marker.js'
import { charactersFor, cutAt } from '../tools/pages.js'
import { readPage } from '../tools/read.js'
import type { Given } from '../tools/tool.js'

/** Shares of the model's context. The rest is for instructions, tools, history and the answer. */
const share = { page: 0.2, brief: 0.12, selection: 0.15, notes: 0.25 }
const fewestUsefulTokens = 150

export const pageTokensFor = (contextTokens: number): number => Math.floor(contextTokens * share.page)

/** A stretch of the user message. `once` is left out if the chat still holds it. `said` is in the writer's voice, and no document. */
export type Enclosure = Omit<SentPart, 'tokens'> & { once?: boolean; said?: boolean }

/** What goes along with a request. */
export interface Briefing {
  enclosures: Enclosure[]
  given: Given[]
  /** What was cut, each a sentence for the person. */
  shortened: string[]
}

/** A request less what its reading's horizon hides. The selection comes from the tab, so it is looked for in the text. */
export async function withinHorizon(
  reading: Reading,
  request: RunRequest,
): Promise<{ request: RunRequest; withheld: string[] }> {
  if (!reading.horizon) return { request, withheld: [] }
  const { story } = reading
  const mentions = request.mentions.filter((id) => story.has(id))
  const openNote = story.findNote(request.openNote)?.id
  const squeezed = (text: string): string => text.replace(/\s+/g, '')
  const shown = openNote && request.selection ? plainText(await reading.blocks(openNote, 'settled')) : ''
  const selection = squeezed(shown).includes(squeezed(request.selection ?? ''))
    ? request.selection
    : undefined
  const withheld = [
    mentions.length < request.mentions.length && 'A mentioned note',
    openNote !== request.openNote ? 'The open note' : selection !== request.selection && 'The selection',
  ].flatMap((what) => (what ? `${what} is beyond this chat’s horizon, and was not sent.` : []))
  return { request: { ...request, mentions, openNote, selection }, withheld }
}

/** The brief, the mentioned notes and the selection, within the model's context. */
export async function brief(
  reading: Reading,
  marker: Marker,
  request: RunRequest,
  contextTokens: number,
): Promise<Briefing> {
  const { story } = reading
  const enclosures: Enclosure[] = []
  const given: Given[] = []
  const shortened: string[] = []
  const fit = (text: string, mostCharacters: number, tokens: number, what: string): string => {
    const end = cutAt(text, 0, Math.min(mostCharacters, charactersFor(text, tokens)))
    if (end < text.length)
      shortened.push(`Only the first ${end.toLocaleString('en')} characters of ${what} were sent.`)
    return text.slice(0, end).trim()
  }
  const link = (note: Note): Promise<string> =>
    marker.mark(`[[${nameOf(story, note)}]]`, { sources: [], named: [note.id] })

  const briefNote = story.children(null).find(isBrief)
  const briefText = briefNote && (await reading.markdown(briefNote.id, 'settled'))
  if (briefText) {
    const fitted = fit(briefText, limits.brief, contextTokens * share.brief, 'the story brief')
    const text = `Story brief:\n${await marker.mark(fitted, { sources: [briefNote.id] })}`
    enclosures.push({ kind: 'brief', label: 'Story brief', text, once: true })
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
      const text = `I mean ${await link(note)} too. Read it if you need it.`
      enclosures.push({ kind: 'notes', label: note.title, text, said: true })
      shortened.push(`“${note.title}” was named but not sent; the agent can read it.`)
      continue
    }
    const partial = part.end < part.length
    const whole = await marker.mark(page.text, page)
    const text =
      pageTokens < pageTokensFor(contextTokens)
        ? whole.replace(/\[Page .*\]$/, '[The rest is left out. Use read for all of it.]')
        : whole
    if (partial) shortened.push(`Only the start of “${note.title}” was sent; the agent can read the rest.`)
    enclosures.push({ kind: 'notes', label: note.title, text, once: true })
    given.push(part)
    tokensLeft -= estimateTokens(text)
  }

  if (open)
    enclosures.push({
      kind: 'notes',
      label: 'The open note',
      text: `I have ${await link(open)} open.`,
      said: true,
    })
  if (request.selection?.trim()) {
    const fitted = fit(request.selection, limits.selection, contextTokens * share.selection, 'the selection')
    const text = `My selection:\n${await marker.mark(fitted, { sources: open ? [open.id] : [] })}`
    enclosures.push({ kind: 'selection', label: 'Selection', text })
  }
  return { enclosures, given, shortened }
}

/** The user message, in parts that make it up exactly: what goes along and is not in the history, then the request. */
export function userMessage(
  enclosures: readonly Enclosure[],
  message: string,
  history: readonly Message[],
  contextTokens: number,
): Omit<SentPart, 'tokens'>[] {
  const roomy = history.reduce((sum, { text }) => sum + estimateTokens(text), 0) < contextTokens * 0.4
  const earlier = roomy ? history.flatMap(({ role, text }) => (role === 'user' ? unmarked(text) : [])) : []
  const parts = enclosures
    .filter(({ text, once }) => !once || !stillHolds(earlier, unmarked(text)))
    .map(({ kind, label, text, said }) => ({ kind, label, text: said ? `${text}\n\n` : asDocument(text) }))
  return [...parts, { kind: 'request', label: 'You', text: message }]
}

/** Whether the latest message to have a part with this heading holds this very text. */
function stillHolds(earlier: readonly string[], text: string): boolean {
  const heading = text.slice(0, text.indexOf('\n')).replace(/ \(.*/, ' (')
  return earlier.findLast((message) => message.includes(heading))?.includes(asDocument(text)) ?? false
}
