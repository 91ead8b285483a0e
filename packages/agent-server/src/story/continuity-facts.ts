import {
  addDuration,
  isOutsideStory,
  readDate,
  type CanonStatus,
  type Note,
  type RecordOf,
  type Story,
  type StoryTime,
} from '@inkwarden/protocol'

/** When a scene happens. It may start at any minute of its date, and lasts at least one. */
export interface When extends StoryTime {
  latestStart: number
  earliestEnd: number
  latestEnd: number
}

export interface Scene {
  note: Note
  when?: When
}

export interface Life {
  note: Note
  born?: StoryTime
  died?: StoryTime
}

type Knowledge = RecordOf<'knowledge'>

const timeOf = (text: string | undefined): StoryTime | undefined => (text ? readDate(text) : undefined)

function whenOf({ date, duration }: Note): When | undefined {
  const time = timeOf(date)
  if (!time) return undefined
  const endFrom = (start: number): number => Math.max(start + 1, addDuration(start, duration))
  const latestStart = time.end - 1
  return { ...time, latestStart, earliestEnd: endFrom(time.start), latestEnd: endFrom(latestStart) }
}

/** A note is the same object until it changes, so its dates are read once. */
function once<Value>(read: (note: Note) => Value): (note: Note) => Value {
  const known = new WeakMap<Note, Value>()
  return (note) => known.get(note) ?? known.set(note, read(note)).get(note)!
}
const sceneOf = once((note): Scene => ({ note, when: whenOf(note) }))
const lifeOf = once((note): Life => ({ note, born: timeOf(note.born), died: timeOf(note.died) }))

/** What the continuity rules know from records alone. Only `outside` holds retconned and non-canon notes. */
export class Facts {
  readonly story: Story
  /** The notes that are not part of the story, and why. A draft inside one of them is not part of it either. */
  readonly outside = new Map<string, CanonStatus>()
  /** In reading order, as are `scenes` and `lives`. */
  readonly notes = new Map<string, Note>()
  readonly scenes = new Map<string, Scene>()
  readonly lives = new Map<string, Life>()
  /** For each release, and each note that one reveals: how many releases come before it. */
  readonly ranks = new Map<string, number>()
  readonly lastRank: number
  /** No scene that starts before the one, or ends after the other, can have anyone dead or unborn in it. */
  readonly firstDeath: number = Infinity
  readonly lastBirth: number = -Infinity
  readonly #beliefs = new Map<string, Map<string, Knowledge[]>>()

  constructor(story: Story) {
    this.story = story
    story.releases.forEach(({ id }, rank) => this.ranks.set(id, rank))
    this.lastRank = this.ranks.size - 1
    for (const { note } of story.binder) {
      const release = this.lastRank >= 0 && story.releaseOf(note)
      if (release) this.ranks.set(note.id, this.ranks.get(release.id)!)
      const inherited = note.canon === 'draft' ? this.outside.get(note.parent ?? '') : undefined
      if (inherited || isOutsideStory(note)) {
        this.outside.set(note.id, inherited ?? note.canon)
        continue
      }
      this.notes.set(note.id, note)
      if (story.isScene(note)) this.scenes.set(note.id, sceneOf(note))
      if (note.kind !== 'character') continue
      const life = lifeOf(note)
      this.lives.set(note.id, life)
      this.firstDeath = Math.min(this.firstDeath, life.died?.end ?? Infinity)
      this.lastBirth = Math.max(this.lastBirth, life.born?.start ?? -Infinity)
    }
  }

  /** Also for a chapter that is divided into scenes, which a record may name. */
  when(note: Note): When | undefined {
    return sceneOf(note).when
  }

  /** Whether a reader finishes one note before beginning the other. */
  readsBefore(first: Note, second: Note): boolean {
    const { story } = this
    return (
      story.position(first.id) < story.position(second.id) &&
      !story.ancestors(second).some(({ id }) => id === first.id)
    )
  }

  /** In the story's own time where the dates settle it, as for a flashback. Otherwise in reading order. */
  happensBefore(first: Note, second: Note): boolean {
    const [one, other] = [this.when(first), this.when(second)]
    if (one && other && one.latestEnd <= other.start) return true
    if (one && other && other.latestEnd <= one.start) return false
    return this.readsBefore(first, second)
  }

  /** By secret, in reading order. What they learn in a scene outside the story is left out. */
  beliefs(characterId: string): ReadonlyMap<string, Knowledge[]> {
    let beliefs = this.#beliefs.get(characterId)
    if (beliefs) return beliefs
    const { story } = this
    const knowledge = story
      .referringTo(characterId, 'knowledge', 'character')
      .filter(({ scene }) => !scene || this.notes.has(scene))
      .sort((a, b) => story.position(a.scene ?? '') - story.position(b.scene ?? ''))
    this.#beliefs.set(characterId, (beliefs = new Map<string, Knowledge[]>()))
    for (const each of knowledge) if (!beliefs.get(each.secret)?.push(each)) beliefs.set(each.secret, [each])
    return beliefs
  }

  /** Whether a piece of knowledge holds by the end of a scene. */
  knownBy({ scene: learnedIn }: Knowledge, scene: Note): boolean {
    return !learnedIn || !this.happensBefore(scene, this.story.note(learnedIn))
  }
}

const known = new WeakMap<Story, Facts>()

export function factsOf(story: Story): Facts {
  return known.get(story) ?? known.set(story, new Facts(story)).get(story)!
}
