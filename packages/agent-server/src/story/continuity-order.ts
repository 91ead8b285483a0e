import type { Note, RecordOf } from '@inkwarden/protocol'
import { finding, named, type TextRule } from './continuity-finding.js'

/* The rules about text that tells something too soon, or that leans on what is no longer so. */

interface Lesson {
  secret: Note
  learnedIn: Note
}

export const secretTooEarly: TextRule<{ scene: Note; viewpoint: Note; lessons: Lesson[] }> = {
  stake(facts, scene) {
    const viewpoint = facts.lives.get(scene.viewpoint ?? '')?.note
    if (!viewpoint || !facts.scenes.has(scene.id)) return undefined
    const { story } = facts
    const lessons = [...facts.beliefs(viewpoint.id)].flatMap(([secret, beliefs]): Lesson[] => {
      // A mistaken belief is not yet knowing the secret, unless it is all that they ever come to.
      const truths = beliefs.filter(({ mistaken }) => !mistaken)
      const counted = truths.length > 0 ? truths : beliefs
      if (counted.some((each) => facts.knownBy(each, scene))) return []
      return [{ secret: story.note(secret), learnedIn: story.note(counted[0]!.scene!) }]
    })
    return lessons.length > 0 ? { scene, viewpoint, lessons } : undefined
  },
  *find({ scene, viewpoint, lessons }, links) {
    for (const { secret, learnedIn } of lessons) {
      if (!links.has(scene.id, secret.id)) continue
      const message = `${named(scene)} links to ${named(secret)}, which its viewpoint character ${named(viewpoint)} learns only in ${named(learnedIn)}.`
      yield finding('secret-too-early', message, {
        notes: [scene, secret, viewpoint, learnedIn],
        identity: [scene.id, secret.id, viewpoint.id],
      })
    }
  },
}

export const payoffFirst: TextRule<{ paid: Note; setups: { setup: RecordOf<'setup'>; planted: Note }[] }> = {
  stake(facts, paid) {
    const setups = facts.story.referringTo(paid.id, 'setup', 'paidIn').flatMap((setup) => {
      const planted = facts.notes.get(setup.plantedIn ?? '')
      if (!planted || setup.state === 'dropped') return []
      return planted === paid || facts.readsBefore(paid, planted) ? [{ setup, planted }] : []
    })
    return setups.length > 0 ? { paid, setups } : undefined
  },
  *find({ paid, setups }, links) {
    const paragraphs = links.texts.get(paid.id)?.paragraphs ?? []
    const indexOf = (block?: string): number => (block ? paragraphs.findIndex(({ id }) => id === block) : -1)
    for (const { setup, planted } of setups) {
      const paidAt = indexOf(setup.paidBlock)
      if (planted === paid && (paidAt < 0 || paidAt >= indexOf(setup.plantedBlock))) continue
      const where = planted === paid ? 'further down' : `in ${named(planted)}`
      const message = `${named(setup)} is paid off in ${named(paid)}, before it is planted ${where}.`
      yield finding('payoff-first', message, { notes: [paid, planted], records: [setup] })
    }
  },
}

export const outsideCanon: TextRule<Note> = {
  stake: (facts, note) =>
    facts.outside.size > 0 && note.canon === 'canon' && facts.scenes.has(note.id) ? note : undefined,
  targets: (facts) => facts.outside,
  *find(scene, links, facts) {
    for (const target of links.targets(scene.id)) {
      const status = facts.outside.get(target.id)
      if (!status) continue
      const message = `${named(scene)} is canon, but links to ${named(target)}, which is ${status}.`
      yield finding('outside-canon', message, { notes: [scene, target] })
    }
  },
}

/** A note without a release is hidden from every horizon, so it neither spoils nor is revealed later. */
export const laterRelease: TextRule<{ note: Note; rank: number }> = {
  stake(facts, note) {
    const rank = facts.ranks.get(note.id)
    return rank !== undefined && rank < facts.lastRank ? { note, rank } : undefined
  },
  targets: (facts) => facts.ranks,
  *find({ note, rank }, links, { story, ranks }) {
    for (const { reveal, links: held } of links.texts.get(note.id)?.paragraphs ?? []) {
      // A paragraph that is held back spoils nothing until its own release.
      const shownAt = Math.max(rank, reveal === undefined ? 0 : (ranks.get(reveal) ?? Infinity))
      for (const link of held) {
        const target = story.findNote(link.target)
        if (!target || (ranks.get(target.id) ?? -1) <= shownAt) continue
        const release = story.releaseOf(target)!
        const message = `${named(note)} links to ${named(target)}, which is not revealed until ${named(release)}.`
        yield finding('later-release', message, {
          notes: [note, target],
          records: [release],
          identity: [note.id, target.id],
        })
      }
    }
  },
}
