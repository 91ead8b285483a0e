import { isOutsideStory, type FirstMention, type Note } from '@inkwarden/protocol'
import { namesIn } from './links-names.js'
import type { Links } from './links.js'

/** A release on one of these would reveal a stretch of the manuscript, or what no reader is meant to see. */
const untagged: readonly Note['kind'][] = ['folder', 'chapter', 'scene', 'research', 'canvas', 'timeline']

/**
 * For each note without a release, the earliest that has a scene which names it, links to it, is told by it or is set in
 * it. A paragraph that is held back counts from its own release, and a name that two notes share counts for neither.
 */
export function firstMentions({ story, texts }: Links): FirstMention[] {
  const { releases } = story
  const turns = new Map(releases.map(({ id }, turn) => [id, turn]))
  const turnOf = (release: string | undefined): number => turns.get(release ?? '') ?? Infinity
  const names = namesIn(story)
  const first = new Map<string, { turn: number; scene: string }>()

  for (const { note: scene } of story.binder) {
    const shipped = turnOf(story.releaseOf(scene)?.id)
    if (!['scene', 'chapter'].includes(scene.kind) || shipped === Infinity || isOutsideStory(scene)) continue
    const mention = (note: string | undefined, turn: number): void => {
      if (note && turn < (first.get(note)?.turn ?? Infinity)) first.set(note, { turn, scene: scene.id })
    }
    mention(scene.viewpoint, shipped)
    mention(scene.location, shipped)
    for (const paragraph of texts.get(scene.id)?.paragraphs ?? []) {
      const { links, reveal } = paragraph
      const turn = reveal ? Math.max(shipped, turnOf(reveal)) : shipped
      for (const { target } of links) mention(target, turn)
      for (const { targets } of names.in(paragraph)) if (targets.length === 1) mention(targets[0], turn)
    }
  }
  return story.binder.flatMap(({ note }) => {
    const found = first.get(note.id)
    const release = found && releases[found.turn]
    if (!release || story.releaseOf(note) || untagged.includes(note.kind) || isOutsideStory(note)) return []
    return { note: note.id, release: release.id, scene: found.scene }
  })
}
