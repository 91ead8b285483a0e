import { common } from './align.js'
import { needsSpace, tokenSpans } from './words.js'

/** A word or a mark, with the white space before it. The last of a text is empty, and holds the space at its end. */
interface Word {
  gap: string
  text: string
  /** Nothing came before it, so it has no gap to keep it apart from a word that now does. */
  opens: boolean
}

/** What one side made of a word of the base. */
interface Fate {
  before: Word[]
  kept?: Word
  instead: Word[]
}

function wordsOf(source: string): Word[] {
  const words: Word[] = []
  let gap = ''
  for (const { from, to } of tokenSpans(source)) {
    const text = source.slice(from, to)
    if (text.trim()) words.push({ gap, text, opens: from === 0 })
    gap = text.trim() ? '' : gap + text
  }
  return [...words, { gap, text: '', opens: false }]
}

function fatesOf(base: Word[], source: string): Fate[] {
  const side = wordsOf(source)
  const fates = base.map((): Fate => ({ before: [], instead: [] }))
  let [baseAt, sideAt] = [0, 0]
  for (const [inBase, inSide] of common(
    base.map(({ text }) => text),
    side.map(({ text }) => text),
  )) {
    fates[baseAt]![inBase > baseAt ? 'instead' : 'before'] = side.slice(sideAt, inSide)
    fates[inBase]!.kept = side[inSide]
    ;[baseAt, sideAt] = [inBase + 1, inSide + 1]
  }
  return fates
}

/** Mine go first, so that a sentence which is saved in parts stays in one piece. What both typed is there once. */
function together(mine: Word[], theirs: Word[]): Word[] {
  const [shorter, longer] = mine.length < theirs.length ? [mine, theirs] : [theirs, mine]
  return shorter.every(({ text }, at) => text === longer[at]?.text) ? longer : [...mine, ...theirs]
}

/**
 * Two people's changes to a plain text, word by word. It never conflicts: a word goes if either took it out, and every
 * word that either put in stays, also where both replaced the same one.
 */
export function mergeWords(base: string, mine: string, theirs: string): string {
  if (theirs === base || theirs === mine) return mine
  if (mine === base) return theirs
  const words = wordsOf(base)
  const [myFates, theirFates] = [fatesOf(words, mine), fatesOf(words, theirs)]
  const merged = words.flatMap(({ gap }, at) => {
    const [my, their] = [myFates[at]!, theirFates[at]!]
    const kept = my.kept && their.kept ? [my.kept.gap === gap ? their.kept : my.kept] : []
    return [...together(my.before, their.before), ...kept, ...together(my.instead, their.instead)]
  })
  const spaced = needsSpace(mine + theirs)
  return merged
    .map(({ gap, text, opens }, at) => {
      const previous = merged[at - 1]?.text
      if (previous === undefined) return text
      const apart = opens ? spaced : needsSpace(previous) && needsSpace(text)
      return (gap || (apart ? ' ' : '')) + text
    })
    .join('')
}
