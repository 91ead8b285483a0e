import type { GuideLeave, JsonObject } from '@inkwarden/protocol/run'

/* Whether what a model gave is borne out by the request. */

export function wordsOf(text: unknown): string[] {
  return (
    String(text)
      .toLowerCase()
      .match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu) ?? []
  )
}

/** The grammar round a changed word may need these. */
const small = new Set(['a', 'an', 'the', 's', 'of'])
const telling = (text: unknown): string[] => wordsOf(text).filter((word) => !small.has(word))

/** The same word, or the same but for a short ending. */
function alike(one: string, other: string): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one]
  return (
    one === other ||
    (short.length > 2 && long.startsWith(short) && /^(?:\p{L}{1,2}|ing)$/u.test(long.slice(short.length)))
  )
}

export const among =
  (words: readonly string[]) =>
  (word: string): boolean =>
    words.some((each) => alike(each, word))

export function isSaid(value: unknown, request: string): boolean {
  const words = typeof value === 'string' ? telling(value) : []
  return words.length > 0 && words.every(among(wordsOf(request)))
}

function less(words: readonly string[], others: readonly string[]): string[] {
  const left = [...words]
  for (const word of others) if (left.includes(word)) left.splice(left.indexOf(word), 1)
  return left
}

const broughtIn = ({ find, replace }: JsonObject): string[] => less(telling(replace), telling(find))
const takenOut = ({ find, replace }: JsonObject): string[] => less(telling(find), telling(replace))

const determiner = "(?:\\b(?:an?|the|his|her|their|its|my|your|our)|['’]s)"

/** The words go between an article or a possessive and its noun, as “rusty” does in “a key”. */
const qualifies = ({ replace }: JsonObject, added: readonly string[]): boolean =>
  new RegExp(`${determiner} ${added.join('[ ,-]+')},? \\p{L}`, 'iu').test(String(replace))

/** An edit brings in only the request's words, and takes out no more than those stand for, or the request quotes. */
export function hasLeave(edit: JsonObject, { words, cuts, inserts, onlyInserts }: GuideLeave): boolean {
  const [added, removed] = [broughtIn(edit), takenOut(edit)]
  if (!added.every(among(words)) || (onlyInserts && removed.length > 0)) return false
  if (added.length > 0 && removed.length === 0 && !inserts) return qualifies(edit, added)
  if (cuts) return removed.length > 0 || added.length === 0
  const unquoted = removed.filter((word) => !among(words)(word))
  return added.length === 0 ? removed.length === 0 : unquoted.length <= added.length + 1
}

/** A weak model drops words beside those that it was asked to change. If the request quotes the latter, they are put back. */
export function restored(edit: JsonObject, { words, adjectives, cuts }: GuideLeave): JsonObject {
  const [old, fresh] = [String(edit.find).trim().split(/\s+/), String(edit.replace).trim()]
  const [first = '', noun] = old
  // An adjective cannot stand for “silver hair”, so the noun stays.
  if (
    old.length === 2 &&
    adjectives?.includes(fresh) &&
    !/^(?:very|so|too|quite|rather|most|\w+ly)$/i.test(first)
  )
    return {
      ...edit,
      replace: `${new RegExp(`${determiner}$`, 'i').test(first) ? `${first} ` : ''}${fresh} ${noun}`,
    }
  const isQuoted = among(words)
  const gone = takenOut(edit)
  if (cuts || !gone.some(isQuoted) || gone.length <= broughtIn(edit).length) return edit
  const isSpared = (word: string): boolean =>
    telling(word).length > 0 && telling(word).every((each) => gone.includes(each) && !isQuoted(each))
  const [from, to] = [
    old.findIndex((word) => !isSpared(word)),
    old.findLastIndex((word) => !isSpared(word)) + 1,
  ]
  return { ...edit, replace: [...old.slice(0, from), fresh, ...old.slice(to)].filter(Boolean).join(' ') }
}

/** But for their articles, capitals and stops. */
export const isSameEdit = (one: JsonObject, other: JsonObject): boolean =>
  one.find === other.find && telling(one.replace).join(' ') === telling(other.replace).join(' ')

/** A passage that is said again must still be mostly the same words. */
export function keepsMost({ find, replace }: JsonObject): boolean {
  const [before, after] = [wordsOf(find), new Set(wordsOf(replace))]
  return before.filter((word) => after.has(word)).length >= before.length * 0.7
}

export function sentencesOf(text: string): string[] {
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'sentence' })
  return Array.from(segmenter.segment(text), ({ segment }) => segment)
}

/** So many words in a row are not the same by chance. */
const copiedRun = 6

function runsOf(text: string): string[] {
  const words = wordsOf(text)
  return words.slice(copiedRun - 1).map((_, at) => words.slice(at, at + copiedRun).join(' '))
}

/** A weak model pads what it writes with sentences that it has been shown, or has just written. */
export function withoutCopies(text: string, shown: string, request: string): string {
  const known = new Set(runsOf(shown))
  let seen = shown
  const kept = sentencesOf(text).map((segment) => {
    const sentence = segment.trim()
    const runs = runsOf(sentence)
    const copied =
      (/\S\s+\S|\S{8}/.test(sentence) && seen.includes(sentence)) ||
      runs.filter((run) => known.has(run)).length > runs.length / 2
    const asked = request.includes(sentence) && !seen.includes(sentence, shown.length)
    seen += `\n${sentence}`
    for (const run of runs) known.add(run)
    return copied && !asked ? segment.replace(/[^\n]/g, '') : segment
  })
  return kept.join('').trim()
}
