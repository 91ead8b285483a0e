import {
  references,
  storyAsOf,
  unmetVariables,
  type RecordOf,
  type Story,
  type StoryRecord,
} from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { View } from '../ledger/views.js'
import { fold } from '../story/search.js'
import { countWords, plainText } from '../text/index.js'
import type { TextHead } from '../text/log.js'
import type { Reading } from './reading.js'

/** The point in the telling that a reading stops at. */
export interface Horizon {
  release: string
  /** As in a chat that was started with it: synopses, comments and fields are left out too. */
  textOnly?: boolean
}

/** What a horizon needs to know of a text, so that it is read once however many there are. */
type Paragraphs = { id: unknown; reveal: string | null | undefined; words: number; links: string[] }[]

const paragraphs = new WeakMap<TextHead, Paragraphs>()
/** By what of the text is shown, so that a change to some record leaves the caches of the texts as they are. */
const filteredHeads = new WeakMap<TextHead, Map<string, TextHead>>()
const views = new WeakMap<View, Map<Story, View>>()

/** A filtered story holds only the releases that are out, so `never` and an unknown release both hide. */
const isOut = (story: Story, reveal: string | null | undefined): boolean =>
  !reveal || story.find('release', reveal) !== undefined

/** A text as a filtered story shows it. A link to a hidden note keeps its words alone. */
export function revealedBlocks(story: Story, blocks: readonly BlockJson[]): BlockJson[] {
  return blocks
    .filter(({ attrs }) => isOut(story, attrs?.reveal))
    .map((block) => ({
      ...block,
      content: block.content?.map((inline) => ({
        ...inline,
        marks: inline.marks?.filter(
          ({ type, attrs }) => type !== 'noteLink' || story.has(String(attrs?.note)),
        ),
      })),
    }))
}

/** A whole reading's view, filtered. Its heads are objects of its own, so a cache keyed by head never mixes the two. */
export async function viewAsOf(whole: Reading, { release, textOnly }: Horizon): Promise<View> {
  if (!whole.story.find('release', release)) {
    throw new InkwardenError('not_found', 'The release that this reads as of has been removed.', {
      remedy: 'Choose another release, in a new chat.',
    })
  }
  const story = storyAsOf(whole.story, release, textOnly)
  const known = views.get(whole.view)?.get(story)
  if (known) return known

  const unread = story.all('note').filter(({ id }) => {
    const head = whole.view.heads.get(id)
    return head && !paragraphs.has(head)
  })
  for await (const { note, blocks } of whole.blocksOf(unread, 'settled')) {
    paragraphs.set(
      whole.view.heads.get(note.id) as TextHead,
      blocks.map((block) => ({
        id: block.attrs?.id,
        reveal: block.attrs?.reveal,
        words: countWords(plainText([block])),
        links: (block.content ?? [])
          .flatMap(({ marks = [] }) => marks)
          .flatMap(({ type, attrs }) => (type === 'noteLink' ? String(attrs?.note) : [])),
      })),
    )
  }

  const withheld = [...(await onHiddenPassages(whole, story)), ...unmetVariables(story)]
  const view = {
    ...whole.view,
    story: withheld.length > 0 ? story.with(withheld.map(({ id }) => ({ id, data: null }))) : story,
    heads: headsOf(whole.view, story),
  }
  views.set(whole.view, (views.get(whole.view) ?? new Map<Story, View>()).set(story, view))
  return view
}

function headsOf(whole: View, story: Story): View['heads'] {
  const heads = new Map<string, TextHead>()
  for (const [id, head] of whole.heads) {
    if (!story.has(id)) continue
    const all = paragraphs.get(head) ?? []
    const shown = all.filter(({ reveal }) => isOut(story, reveal))
    const hidden = [
      ...all.flatMap(({ reveal }) => (isOut(story, reveal) ? [] : `${reveal}`)),
      ...shown.flatMap(({ links }) => links.filter((target) => !story.has(target))),
    ]
    const key = [...new Set(hidden)].join()
    const known = filteredHeads.get(head) ?? new Map<string, TextHead>()
    const filtered = known.get(key) ?? { ...head, words: shown.reduce((sum, { words }) => sum + words, 0) }
    filteredHeads.set(head, known.set(key, filtered))
    heads.set(id, filtered)
  }
  return heads
}

/** The records that point at a paragraph which is held back, and the comments that quote words which are not shown. */
async function onHiddenPassages(whole: Reading, story: Story): Promise<StoryRecord[]> {
  const isHeld = (noteId: unknown, blockId: unknown): boolean => {
    const head = whole.view.heads.get(String(noteId))
    return Boolean(
      head && paragraphs.get(head)?.some(({ id, reveal }) => id === blockId && !isOut(story, reveal)),
    )
  }
  const withheld = [...story.records.values()].filter((record) => {
    const fields: Record<string, unknown> = record
    return references[record.type].some(
      ({ field, block }) => block && fields[block] && isHeld(fields[field], fields[block]),
    )
  })
  const squeezed = (text: string): string => text.replace(/[\s…]+/g, '')
  const shown = new Map<string, string>()
  for (const comment of story.all('comment')) {
    const { note, anchor } = comment
    if (!anchor) continue
    if (!shown.has(note))
      shown.set(note, squeezed(plainText(revealedBlocks(story, await whole.blocks(note, 'settled')))))
    if (!shown.get(note)?.includes(squeezed(anchor.quote))) withheld.push(comment)
  }
  return withheld
}

/** The earliest release with this title, or the one with this handle. */
export function releaseNamed(story: Story, name: string): RecordOf<'release'> | undefined {
  const key = (title: string): string =>
    fold(title)
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()
  const { releases } = story
  return (
    releases.find(({ title }) => title === name) ??
    releases.find(({ id, title }) => id === key(name) || key(title) === key(name))
  )
}
