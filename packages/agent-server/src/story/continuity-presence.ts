import type { Note } from '@inkwarden/protocol'
import type { Facts, Life, Scene, When } from './continuity-facts.js'
import { dated, finding, named, type TextRule } from './continuity-finding.js'
import type { Links } from './links.js'

/* The rules about who is in a scene. Each fires only if it holds at every minute that the dates could mean. */

type Dated = Required<Scene>

function datedScene(facts: Facts, { id }: Note): Dated | undefined {
  const scene = facts.scenes.get(id)
  return scene?.when && (scene as Dated)
}

const livesIn = (scene: Note, links: Links, facts: Facts): Life[] =>
  links.present(scene.id).flatMap(({ id }) => facts.lives.get(id) ?? [])

function byCharacter(facts: Facts, value: (life: Life) => unknown): Map<string, unknown> {
  return new Map([...facts.lives].map(([id, life]) => [id, value(life)]))
}

export const afterDeath: TextRule<Dated> = {
  stake(facts, note) {
    const scene = datedScene(facts, note)
    return scene && scene.when.start >= facts.firstDeath ? scene : undefined
  },
  targets: (facts) => byCharacter(facts, ({ died }) => died?.end),
  *find({ note: scene, when }, links, facts) {
    for (const { note, died } of livesIn(scene, links, facts)) {
      if (!died || when.start < died.end) continue
      const message = `${named(note)} is present in ${dated(scene)}, after their death (${note.died}).`
      yield finding('after-death', message, { notes: [scene, note] })
    }
  },
}

export const beforeBirth: TextRule<Dated> = {
  stake(facts, note) {
    const scene = datedScene(facts, note)
    return scene && scene.when.latestEnd <= facts.lastBirth ? scene : undefined
  },
  targets: (facts) => byCharacter(facts, ({ born }) => born?.start),
  *find({ note: scene, when }, links, facts) {
    for (const { note, born } of livesIn(scene, links, facts)) {
      if (!born || when.latestEnd > born.start) continue
      const message = `${named(note)} is present in ${dated(scene)}, before their birth (${note.born}).`
      yield finding('before-birth', message, { notes: [scene, note] })
    }
  },
}

interface Placed extends Dated {
  place: Note
  /** The place and every location that it is part of. */
  within: Set<string>
}

const overlap = (one: When, other: When): boolean =>
  one.latestStart < other.earliestEnd && other.latestStart < one.earliestEnd

/** The scenes that have a date and a place, in order of time. */
class Schedule {
  readonly #scenes: Placed[] = []
  readonly #indexes = new Map<string, number>()
  /** For each scene, the last minute that it or any before it is sure to reach. */
  readonly #reaches: number[] = []

  constructor({ story, scenes }: Facts) {
    for (const { note, when } of scenes.values()) {
      const place = story.findNote(note.location)
      if (!when || !place) continue
      const within = new Set<string>()
      let outer: Note | undefined = place
      for (; outer && !within.has(outer.id); outer = story.findNote(outer.location)) within.add(outer.id)
      this.#scenes.push({ note, when, place, within })
    }
    this.#scenes.sort((a, b) => a.when.latestStart - b.when.latestStart || (a.note.id < b.note.id ? -1 : 1))
    for (const [index, { note, when }] of this.#scenes.entries()) {
      this.#indexes.set(note.id, index)
      this.#reaches.push(Math.max(when.earliestEnd, this.#reaches.at(-1) ?? -Infinity))
    }
  }

  /** A scene, with those that are sure to overlap it somewhere else. Undefined if there are none. */
  clashes(sceneId: string): { scene: Placed; rivals: Placed[] } | undefined {
    const index = this.#indexes.get(sceneId)
    if (index === undefined) return undefined
    const scene = this.#scenes[index]!
    let [from, to] = [index, index + 1]
    while (from > 0 && this.#reaches[from - 1]! > scene.when.latestStart) from--
    while ((this.#scenes[to]?.when.latestStart ?? Infinity) < scene.when.earliestEnd) to++
    const rivals = this.#scenes
      .slice(from, to)
      .filter(
        ({ when, place, within }) =>
          overlap(when, scene.when) && !within.has(scene.place.id) && !scene.within.has(place.id),
      )
    return rivals.length > 0 ? { scene, rivals } : undefined
  }
}

const schedules = new WeakMap<Facts, Schedule>()

export const twoPlaces: TextRule<{ scene: Placed; rivals: Placed[] }> = {
  stake(facts, { id }) {
    const schedule = schedules.get(facts) ?? new Schedule(facts)
    schedules.set(facts, schedule)
    return schedule.clashes(id)
  },
  targets: (facts) => byCharacter(facts, () => true),
  alsoReads: ({ rivals }) => rivals.map(({ note }) => note.id),
  *find({ scene, rivals }, links, facts) {
    const position = ({ note }: Placed): number => facts.story.position(note.id)
    const where = ({ note, place }: Placed): string =>
      `at ${named(place)} in ${named(note)} (${note.date}${note.duration ? `, for ${note.duration}` : ''})`
    for (const { note: character } of livesIn(scene.note, links, facts)) {
      for (const rival of rivals) {
        if (rival.note.viewpoint !== character.id && !links.has(rival.note.id, character.id)) continue
        const [first, second] = position(scene) < position(rival) ? [scene, rival] : [rival, scene]
        const message = `${named(character)} is ${where(first)} and ${where(second)} at the same time.`
        yield finding('two-places', message, {
          notes: [first.note, second.note, character, first.place, second.place],
          identity: [character.id, ...[scene.note.id, rival.note.id].sort()],
        })
      }
    }
  },
}
