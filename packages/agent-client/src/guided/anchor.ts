import type { GuideForm, GuidePassage, JsonObject } from '@inkwarden/protocol/run'

const letter = '[\\p{L}\\p{N}]'
const spaced = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]/u

/** Matches the words whatever their case, quotes and spacing, but not inside a longer word. */
function patternOf(words: string): RegExp {
  const body = words
    .replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
    .replace(/['‘’]/g, "['‘’]")
    .replace(/["“”]/g, '["“”]')
    .replace(/\s+/g, '\\s+')
  return new RegExp(
    `${spaced.test(words.charAt(0)) ? `(?<!${letter})` : ''}${body}${spaced.test(words.slice(-1)) ? `(?!${letter})` : ''}`,
    'iu',
  )
}

/** Mends an English “a” or “an” that the new words have made wrong, where the spelling leaves no doubt. */
function withArticle(before: string, words: string): string {
  if (/^(?:[aio]|e(?![uw]))(?!n[ce]e?\b)/i.test(words)) return before.replace(/(?<=^|[\s“"])([Aa]) $/, '$1n ')
  return /^[b-df-gj-np-tv-z][a-z]/.test(words) ? before.replace(/(?<=^|[\s“"])([Aa])n $/, '$1 ') : before
}

/** Whether the new words say again three in a row that the rest of the passage already has. */
function repeats(words: string, found: string, rest: string): boolean {
  const each = words.split(/\s+/)
  const runs = each.slice(2).map((_, at) => each.slice(at, at + 3).join(' '))
  return runs.some((run) => rest.includes(run) && !found.includes(run))
}

/** Two phrases that the model began with a capital, as “Three of us” and “Ten of us”, where a name would differ more. */
function hasSameOpening(find: string, replace: string): boolean {
  const [[first, second], fresh] = [find.split(' '), replace.split(' ')]
  return (
    first === fresh[0] ||
    (second === fresh[1] && /^\p{Ll}/u.test(second ?? '') && !/^I$|['’]/.test(fresh[0]!))
  )
}

/**
 * Turns a model's `find` and `replace` into an edit of the likeliest passage that holds those words. The call quotes
 * the whole passage, so it cannot land anywhere else, and the server still changes only the words that differ.
 */
export function anchored(
  { find, replace }: JsonObject,
  { passages = [] }: GuideForm,
): JsonObject | undefined {
  if (
    typeof find !== 'string' ||
    typeof replace !== 'string' ||
    !find.trim() ||
    find.trim() === replace.trim()
  )
    return undefined
  const pattern = patternOf(find.trim())
  for (const { text, arguments: where } of passages) {
    const match = pattern.exec(text)
    if (!match) continue
    const [found] = match
    let words = replace.trim()
    if (found[0] !== find.trim()[0]) {
      if (/^\p{Lu}/u.test(found)) words = words.charAt(0).toUpperCase() + words.slice(1)
      else if (hasSameOpening(find.trim(), words)) words = words.charAt(0).toLowerCase() + words.slice(1)
    }
    const before = text.slice(0, match.index)
    const after = text.slice(match.index + found.length)
    if (repeats(words, found, `${before} ${after}`)) return undefined
    const changed = words
      ? withArticle(before, words) + words + after
      : (before.trimEnd() + after).trimStart()
    return { ...where, find: text, replace: changed }
  }
  return undefined
}

/** A weak model misquotes the words that lead up to a change. Without them, what is left will do if the passages have it once. */
export function anchoredLoosely({ find, replace }: JsonObject, form: GuideForm): JsonObject | undefined {
  const [old = [], fresh = []] = [find, replace].map((words) =>
    String(words ?? '')
      .trim()
      .split(/\s+/),
  )
  // The words after it stay, since “grey horse” is not about grey eyes.
  while (old.length > 0 && old[0] === fresh[0]) [old, fresh].forEach((words) => words.shift())
  if (old.length === 0 || fresh.length === 0) return undefined
  const pattern = new RegExp(patternOf(old.join(' ')), 'giu')
  const places = (form.passages ?? []).flatMap(({ text }) => text.match(pattern) ?? [])
  return places.length === 1 ? anchored({ find: old.join(' '), replace: fresh.join(' ') }, form) : undefined
}

/** For “red, not blue” a weak model looks for the new word. If only the other is in the text, that is the one to find. */
export function turnedRound(
  { find, replace }: JsonObject,
  form: GuideForm,
  request: string,
): JsonObject | undefined {
  const said = (words: unknown): boolean => typeof words === 'string' && patternOf(words.trim()).test(request)
  return said(find) && said(replace) ? anchored({ find: replace, replace: find }, form) : undefined
}

export function rewriteSchema(passages: readonly GuidePassage[]): JsonObject {
  const properties = {
    find: { type: 'string', enum: passages.map(({ text }) => text) },
    replace: { type: 'string' },
  }
  return { type: 'object', properties, required: ['find', 'replace'] }
}
