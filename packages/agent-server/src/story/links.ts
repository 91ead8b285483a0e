import type { Citation, CitationGroup, Note, Story } from '@inkwarden/protocol'
import { factsOf } from './continuity-facts.js'
import { sentenceAt, type Paragraph, type Texts } from './links-prose.js'
import type { Range } from './search-words.js'

const sentencesInGroup = 5

export interface Place extends Range {
  paragraph: Paragraph
}

/** Finding a sentence costs more than counting, so only the first few places get theirs. */
export function groupOf<At extends Place, Extra>(
  from: string,
  to: string,
  places: readonly At[],
  extra: (place: At) => Extra,
): CitationGroup<Citation & Extra> {
  const first: (Citation & Extra)[] = []
  for (const place of places) {
    const found = sentenceAt(place.paragraph, place)
    if (found.block === first.at(-1)?.block && found.sentence === first.at(-1)?.sentence) continue
    if (first.push({ from, to, ...found, ...extra(place) }) === sentencesInGroup) break
  }
  return { from, to, count: places.length, first }
}

/** The links among a story's notes. Those to or from the trash, and from a note to itself, do not count. */
export class Links {
  readonly story: Story
  readonly texts: Texts

  constructor(story: Story, texts: Texts) {
    this.story = story
    this.texts = texts
  }

  has(from: string, to: string): boolean {
    return from !== to && (this.texts.get(from)?.targets.has(to) ?? false)
  }

  /** The notes that a note links to, in order of their first link. */
  targets(noteId: string): Note[] {
    return [...(this.texts.get(noteId)?.targets ?? [])].flatMap(
      (id) => (id !== noteId && this.story.findNote(id)) || [],
    )
  }

  /** The notes that link to a note, in reading order. */
  sources(noteId: string): Note[] {
    return this.story.binder.flatMap(({ note }) => (this.has(note.id, noteId) ? note : []))
  }

  outgoing(noteId: string): CitationGroup[] {
    return this.targets(noteId).map(({ id }) => this.#between(noteId, id))
  }

  incoming(noteId: string): CitationGroup[] {
    return this.sources(noteId).map(({ id }) => this.#between(id, noteId))
  }

  /** The characters in a scene: the one whose viewpoint it is told from, and those it links to. */
  present(sceneId: string): Note[] {
    const viewpoint = this.story.findNote(this.story.findNote(sceneId)?.viewpoint)
    const named = new Set([...(viewpoint ? [viewpoint] : []), ...this.targets(sceneId)])
    return [...named].filter(({ kind }) => kind === 'character')
  }

  /** In reading order, the scenes told from a note's viewpoint or linking to it, the retconned and non-canon apart. */
  appearances(noteId: string): Note[] {
    return [...factsOf(this.story).scenes.values()].flatMap(({ note }) =>
      note.viewpoint === noteId || this.has(note.id, noteId) ? note : [],
    )
  }

  #between(from: string, to: string): CitationGroup {
    const places = (this.texts.get(from)?.paragraphs ?? []).flatMap((paragraph) =>
      paragraph.links.filter(({ target }) => target === to).map((link) => ({ ...link, paragraph })),
    )
    return groupOf(from, to, places, () => ({}))
  }
}
