import { ageAt, readDate, type Note, type RecordOf, type SheetRow, type Story } from '@inkwarden/protocol'
import { factsOf } from './continuity-facts.js'
import type { Links } from './links.js'

export function ageText({ least, most }: ReturnType<typeof ageAt>): string {
  const youngest = Math.max(0, least)
  if (most < 0) return 'not yet born'
  return youngest === most ? String(most) : `${youngest}–${most}`
}

/** What a character knows by the end of a scene. Of two beliefs about one secret, the later replaces the earlier. */
export function knownAt(story: Story, characterId: string, scene: Note): RecordOf<'knowledge'>[] {
  const facts = factsOf(story)
  return [...facts.beliefs(characterId).values()].flatMap((beliefs) => {
    const [first, ...later] = beliefs.filter((each) => facts.knownBy(each, scene))
    if (!first) return []
    return later.reduce(
      (held, next) => (!next.scene || facts.knownBy(held, story.note(next.scene)) ? next : held),
      first,
    )
  })
}

/** Scene by scene, in reading order. */
export function sheetOf(links: Links, character: Note): SheetRow[] {
  const { story } = links
  const facts = factsOf(story)
  const knowledge = [...facts.beliefs(character.id).values()].flat()
  const present = new Set(links.appearances(character.id))
  const scenes = new Set([...present, ...knowledge.flatMap(({ scene }) => story.findNote(scene) ?? [])])
  const ageIn = agesOf(story, character)
  return [...scenes]
    .sort((a, b) => story.position(a.id) - story.position(b.id))
    .map((scene) => ({
      scene: scene.id,
      presence: scene.viewpoint === character.id ? 'viewpoint' : present.has(scene) ? 'linked' : undefined,
      date: scene.date,
      age: ageIn(scene),
      place: scene.location,
      knows: knownAt(story, character.id, scene).map(({ id }) => id),
      learns: knowledge.filter((each) => each.scene === scene.id).map(({ id }) => id),
    }))
}

/** From their birth date, or else from their age at their first appearance. */
function agesOf(story: Story, { born, age, firstAppearance }: Note): (scene: Note) => string | undefined {
  const facts = factsOf(story)
  const birth = born ? readDate(born) : undefined
  const first = story.findNote(firstAppearance)
  const since = first && facts.when(first)
  return (scene) => {
    const when = facts.when(scene)
    if (birth && when) return ageText(ageAt(birth, when))
    if (age === undefined) return undefined
    if (scene === first) return String(age)
    if (!since || !when) return undefined
    // Their birthday may fall anywhere in the year.
    const { least, most } = ageAt(since, when)
    return ageText({ least: age + least, most: age + most + 1 })
  }
}
