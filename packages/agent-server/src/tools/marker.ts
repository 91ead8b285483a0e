import { createHash } from 'node:crypto'
import { limits, mainBranch, type Story, type StoryRecord } from '@inkwarden/protocol'
import { marked } from '@inkwarden/protocol/run'
import type { Reading } from '../authority/reading.js'
import { labelOf } from '../story/describe.js'
import { splitFooter } from './pages.js'
import type { Provenance } from './tool.js'

const labelIndexes = new WeakMap<Story, Map<string, StoryRecord[]>>()

function untrustedLabels(story: Story): Map<string, StoryRecord[]> {
  let index = labelIndexes.get(story)
  if (index) return index
  labelIndexes.set(story, (index = new Map<string, StoryRecord[]>()))
  for (const record of story.records.values()) {
    if (record.trusted) continue
    const label = record.type === 'relationship' ? record.label : labelOf(story, record.id)
    if (label && !index.get(label)?.push(record)) index.set(label, [record])
  }
  return index
}

/** The untrusted records that a text names, in the ways the server writes names: “Title”, [[Title]] and [[Title|words]]. */
function namedIn(story: Story, text: string): StoryRecord[] {
  const labels = untrustedLabels(story)
  if (labels.size === 0) return []
  return [...text.matchAll(/“|\[\[/g)].flatMap(({ 0: opening, index }) => {
    const rest = text.slice(index + opening.length, index + limits.title + 4)
    return [...rest.matchAll(/(?=”|\]\]|\|| #)/g)].flatMap(
      (end) => labels.get(rest.slice(0, end.index)) ?? [],
    )
  })
}

/** Marks what one run is given, and collects the exposure that this brings. */
export class Marker {
  readonly found = new Set<string>()
  /** All that it was given, trusted or not. */
  readonly sources = { quoted: new Set<string>(), named: new Set<string>() }
  readonly #reading: Reading
  readonly #runId: string

  /** A run's id is random and is never given to a model, so a token made from it cannot be foreseen. */
  constructor(reading: Reading, runId: string) {
    this.#reading = reading
    this.#runId = runId
  }

  /** The text as it is if all its words are trusted, and otherwise in a marked block. */
  async mark(text: string, provenance: Provenance): Promise<string> {
    const items = await this.#untrusted(text, provenance)
    if (items.length === 0) return text
    for (const item of items) this.found.add(item)
    const { body, footer } = splitFooter(text)
    return marked(body, createHash('sha256').update(this.#runId).digest('hex').slice(0, 16)) + footer
  }

  async #untrusted(text: string, { sources, named = [] }: Provenance): Promise<string[]> {
    const reading = this.#reading
    const { story } = reading
    const recordsOf = (ids: Iterable<string>): StoryRecord[] =>
      [...new Set(ids)].flatMap((id) => story.records.get(id) ?? [])
    const onMain = reading.view.branch.id === mainBranch
    const quoted = sources
      ? recordsOf(sources)
      : recordsOf(story.records.keys()).filter(({ id }) => story.has(id))
    for (const { id } of quoted) this.sources.quoted.add(id)
    for (const id of named) this.sources.named.add(id)
    // On main, a note that was not imported is untrusted for its text alone: an editor wrote or allowed the rest.
    const labelled = [...recordsOf(named), ...namedIn(story, text)].filter(
      ({ type, origin }) => type !== 'note' || origin === 'import' || !onMain,
    )
    const items = [...quoted, ...labelled].filter(({ trusted }) => !trusted).map(({ id }) => id)
    // A horizon shows no pending suggestions.
    if (reading.horizon && onMain) return items
    for (const { id } of quoted) {
      for (const [op, footprint] of await reading.untrustedOperations(id))
        if (footprint !== 'settled' || !onMain) items.push(`${id}/${op}/${footprint}`)
    }
    return items
  }
}
