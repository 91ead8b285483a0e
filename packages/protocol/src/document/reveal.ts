/** A paragraph's `reveal`: a release's id, or `never`. Undefined: it is not held back. */
export type Reveal = string | undefined

/** The one that holds words back for longer. `releases` are ids, earliest first. Two that cannot be compared give `never`. */
export function moreHidden(a: Reveal, b: Reveal, releases: readonly string[] = []): Reveal {
  if (a === undefined || b === undefined || a === b) return a ?? b
  const places = [releases.indexOf(a), releases.indexOf(b)]
  return places.includes(-1) ? 'never' : releases[Math.max(...places)]
}
