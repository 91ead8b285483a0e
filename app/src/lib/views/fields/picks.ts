import { plain } from '../../plain-text'
import type { Icon } from '../../ui'

export interface Pick {
  id: string
  label: string
  /** Tells it from others of the same name. */
  hint?: string
  icon?: Icon
  /** Other names that it is found by. */
  aliases?: readonly string[]
}

const namesOf = ({ label, aliases = [] }: Pick): string[] => [label, ...aliases].map(plain)

/** The picks that go by exactly this name. */
export function named(picks: readonly Pick[], name: string): Pick[] {
  const wanted = plain(name.trim())
  return picks.filter((pick) => namesOf(pick).includes(wanted))
}

/** The picks whose names or hint hold every word of a query. Those that it names, then those that it begins, lead. */
export function matching(picks: readonly Pick[], query: string): Pick[] {
  const wanted = plain(query.trim())
  const words = wanted.split(/\s+/)
  const found = picks.flatMap((pick) => {
    const names = namesOf(pick)
    const holds = (texts: string[]): boolean =>
      words.every((word) => texts.some((text) => text.includes(word)))
    const rank = [
      names.includes(wanted),
      names.some((name) => name.startsWith(wanted)),
      holds(names),
      holds([...names, plain(pick.hint ?? '')]),
    ].indexOf(true)
    return rank < 0 ? [] : [{ pick, rank }]
  })
  return found.sort((a, b) => a.rank - b.rank).map(({ pick }) => pick)
}
