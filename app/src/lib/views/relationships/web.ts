import { isOutsideStory, type Note, type Story } from '@inkwarden/protocol'
import type { Tie } from '../graph/board'

export interface Web {
  notes: Note[]
  /** A relationship's tie has its id. The others are memberships, from a character to a faction. */
  ties: Tie[]
}

/** The `most` notes of a web that matter most, with the ties among them: main characters, then the best connected. */
export function coreOf({ notes, ties }: Web, most: number): Web {
  const weights = new Map(notes.map(({ id, tier }) => [id, tier === 'main' ? ties.length : 0]))
  for (const id of ties.flatMap(({ from, to }) => [from, to])) weights.set(id, (weights.get(id) ?? 0) + 1)
  const kept = new Set(
    [...weights]
      .sort(([, a], [, b]) => b - a)
      .slice(0, most)
      .map(([id]) => id),
  )
  return {
    notes: notes.filter(({ id }) => kept.has(id)),
    ties: ties.filter(({ from, to }) => kept.has(from) && kept.has(to)),
  }
}

/** The characters, the factions and every note in a relationship. With a focus: that note and its neighbours. */
export function webOf(story: Story, { focus, factions }: { focus?: string; factions: boolean }): Web {
  const title = (id: string): string => story.note(id).title
  const all = story.binder.map(({ note }) => note)
  const relationships = story.all('relationship').map(({ id, from, to, label, reverse }): Tie => {
    const name = reverse
      ? `${title(from)} to ${title(to)}: ${label}. ${title(to)} to ${title(from)}: ${reverse}`
      : `${title(from)} and ${title(to)}: ${label}`
    return { id, from, to, name, labels: reverse ? [label, reverse] : [label] }
  })
  const memberships = all.flatMap(({ id: from, kind, factions: joined = [] }) =>
    (factions && kind === 'character' ? joined : []).map((to): Tie => {
      const name = `${title(from)} is a member of ${title(to)}`
      return { id: from + to, from, to, name, labels: [], style: 'dashed' }
    }),
  )
  const ties = [...relationships, ...memberships]
  const counted = focus ? ties.filter(({ from, to }) => from === focus || to === focus) : ties
  const tied = new Set([focus, ...counted.flatMap(({ from, to }) => [from, to])])
  const isCast = (note: Note): boolean =>
    !focus && !isOutsideStory(note) && (note.kind === 'character' || (factions && note.kind === 'faction'))
  return {
    notes: all.filter((note) => tied.has(note.id) || isCast(note)),
    ties: ties.filter(({ from, to }) => tied.has(from) && tied.has(to)),
  }
}
