import { fold } from '../../../story/search-words.js'
import { composes, cuts } from '../cues.js'
import { partsOf } from '../english/forms.js'
import { unprefaced } from '../mood.js'
import { bare, quotedIn } from '../values.js'
import { withoutSentence } from './cuts.js'
import type { Place } from './places.js'
import type { Swap } from './swaps.js'
import { isArticle, spliced, tokensOf, type Token } from './tokens.js'

/* Edits whose words the request spells out: one quotation for another, a cut, or a word put before or after another. */

/** What to do where some words are found. */
interface Literal {
  /** Wordings of what to find, the fullest first. */
  finds: string[]
  change(place: Place, start: number, end: number): string
}

const replacing = (finds: string[], words: string): Literal => ({
  finds,
  change({ text }, start, end) {
    // A sentence ends in one stop, whichever of the two quotations took it in.
    const [stop = ''] = /^[.!?,]/.exec(text.slice(end)) ?? []
    if (/[.!?,]$/.test(words) && !/\b(?:Mrs?|Ms|Dr|St)\.$/.test(words))
      return spliced(text, start, end + stop.length, words)
    if (/['’]s$/.test(words) && /^['’]s\b/.test(text.slice(end))) return spliced(text, start, end + 2, words)
    const keepsStop = end === text.length && /[.!?]$/.test(text) && /[\p{L}\p{N}]$/u.test(words)
    return spliced(text, start, end - Number(keepsStop), words)
  },
})

/** A phrase, then the same without more and more of its end, where a request goes on to say where it is. */
function wordingsOf(phrase: string): string[] {
  const [quoted] = quotedIn(phrase)
  if (quoted !== undefined) return [quoted]
  const words = bare(phrase).replace(/^(?:the |that )?(?:words?|phrase|adjective|adverb) /i, '')
  const ends = [
    ...words.matchAll(/[,;.] | (?:from|in|at|on|before|after|where|when|out|and|near|off|please|pls)\b|$/gi),
  ]
  return ends
    .reverse()
    .flatMap(({ index }) => [words.slice(0, index), words.slice(0, index).replace(/^(?:the|that) /i, '')])
}

/** Which of two quotations is to go is told by the wording or, failing that, by which of them the text has. */
function pairsIn(request: string): Literal[] {
  const [first, second, third] = /^s\/([^/]+)\/([^/]*)/.exec(request)?.slice(1) ?? quotedIn(request)
  if (first !== undefined && second !== undefined && third === undefined) {
    const between = request.slice(request.indexOf(first) + first.length, request.lastIndexOf(second))
    if (cuts(request) && second.includes(first))
      return [{ finds: [second], change: ({ text }, start, end) => cutWithin(text, start, end, first) }]
    if (
      /\b(?:before|after|in front of|between)\b|^\W*(?:in|from)\W*$/i.test(between) &&
      !/ in place of /.test(between)
    )
      return []
    const both = [replacing([first], second), replacing([second], first)]
    const isTurned =
      /\b(?:not|instead of|rather than|in place of|where|it (?:currently )?says)\b/i.test(between) ||
      (/\b(?:substitute|put|use) \W/i.test(request) && / for /.test(between))
    if (/^\W*(?:to|with|into|-*>|→)\W*$/i.test(between)) return both.slice(0, 1)
    return isTurned ? both.reverse() : both
  }
  const [, old, fresh] =
    /(?:^|[:,] )(?:the word )?([^:,]+?)\s*(?:-*>|→|=+>?)\s*(.+)$/.exec(unprefaced(request)) ?? []
  return old && fresh && (tokensOf(old).length === 1 || tokensOf(old).length <= tokensOf(fresh).length)
    ? [
        replacing(
          [bare(old)],
          bare(fresh.replace(/, .*/, (rest) => (tokensOf(old).length === 1 ? '' : rest))),
        ),
      ]
    : []
}

/** “Change sat by the fire to stood at the window”: two runs of words, too long to be anything but the old and the new. */
function runsIn(request: string): Literal[] {
  const [, both = ''] = /^(?:change|replace|swap) (.+)$/is.exec(unprefaced(request)) ?? []
  // Either run may have a “to” of its own, so the joint nearest the middle is tried first.
  const offMiddle = ({ index }: RegExpExecArray): number => Math.abs(index - both.length / 2)
  return [...both.matchAll(/ (?:to|with|for) /g)]
    .sort((a, b) => offMiddle(a) - offMiddle(b))
    .flatMap(({ 0: joint, index }) => {
      const [old, fresh] = [both.slice(0, index), bare(both.slice(index + joint.length))]
      const [count = 0, freshCount = 0] = [old, fresh].map((words) => tokensOf(words).length)
      const isPlain = !/[,;] |\b(?:where|when|instead)\b/.test(fresh) && !composes(request)
      return count >= 3 && freshCount >= Math.max(3, count - 2) && isPlain ? replacing([old], fresh) : []
    })
}

function cutWithin(text: string, start: number, end: number, words: string): string {
  const [found] = occurrences(text.slice(start, end), words)
  return found ? spliced(text, start + found[0], start + found[1], '') : text
}

/** Without quotes, “lose the bicycle” is about the story. Only a word that qualifies another, or a longer run, is plainly text. */
function canGo(words: string): boolean {
  const tokens = tokensOf(words)
  return (
    tokens.length > 3 ||
    (tokens.some(({ tells }) => tells) &&
      tokens.every(
        ({ word, isName }) => !isName && partsOf(word).some((part) => part === 'a' || part === 'r'),
      ))
  )
}

function cutIn(request: string): Literal | undefined {
  const [, phrase] =
    /\b(?:remove|delete|cut|drop|lose|strike|omit|kill|axe|scrap|ditch|get rid of|take out|take(?= .* out\b))(?: out)? (.+)/is.exec(
      request,
    ) ??
    /^(?:.*[,:] )?(.+?) (?:can|should|has to|needs to) (?:go|come out|be (?:cut|removed|deleted))\b/is.exec(
      request,
    ) ??
    []
  const [quoted] = quotedIn(request)
  const goesOn =
    quoted === undefined
      ? /\b(?:and|then) (?!its|the|leave|keep)\w+ \w+/i
      : /\b(?:and|then) (?:put|say|use|replace|make)\b/i
  if (!phrase || goesOn.test(phrase) || /\binstead\b|\bin its place\b/i.test(request)) return undefined
  const [, word] = /^(?:the word )?([\p{L}-]+) (?:in|from) ["“'‘]/u.exec(phrase) ?? []
  if (word && quoted)
    return { finds: [quoted], change: ({ text }, start, end) => cutWithin(text, start, end, word) }
  if (
    /\b(?:sentence|line|paragraph|bit|part|adverb|adjective)\b/i.test(
      phrase.replace(/(?:["“]| (?:from|in|at) ).*/s, ''),
    ) &&
    !/^the \w+ ["“]/.test(phrase)
  )
    return undefined
  const finds = /^(?:it|that|this|them)\b/i.test(phrase) ? quotedIn(request).slice(0, 1) : wordingsOf(phrase)
  return replacing(
    finds.filter((find) => quoted !== undefined || /\bword /i.test(phrase) || canGo(find)),
    '',
  )
}

function insertionIn(request: string): Literal | undefined {
  const [, lead, dictated] =
    /\b((?:after|before) ["“][^"“”]+["”]): ["“]?(\p{Lu}[^"“”]+)["”]?$/u.exec(request) ?? []
  if (dictated) return insertionIn(`add “${dictated}” ${lead}`)
  const [, added, side, anchor] =
    /\b(?:add|insert|put|stick|slip)(?: in)? (?:the (?:word|adjective) )?(["“'‘].+?["”'’]|(?!some|an? |more|\w*thing)[\p{L}-]+)(?: in)?(?: just| right| straight)? (before|after|in front of|ahead of) (.+)/isu.exec(
      request,
    ) ?? []
  if (!added || !anchor || /\b(?:in place of|instead)\b/i.test(request)) return undefined
  const words = quotedIn(added)[0] ?? added
  return {
    finds: wordingsOf(anchor.replace(/(?<=^[^"“]+) in ["“].*/s, '')),
    change({ text }, start, end) {
      if (side !== 'after') {
        const noun = start + (/^(?:an?|the) /i.exec(text.slice(start))?.[0].length ?? 0)
        const at = /^\p{Ll}+$/u.test(words) ? noun : start
        return spliced(text, at, at, `${words} `)
      }
      const stop = /^\p{Lu}.*[.!?]$/u.test(words)
        ? (/^[.!?][”"’]?/.exec(text.slice(end))?.[0].length ?? 0)
        : 0
      return text.slice(0, end + stop) + (/^[,;]/.test(words) ? '' : ' ') + words + text.slice(end + stop)
    },
  }
}

const marks: Record<string, string> = {
  comma: ',',
  'full stop': '.',
  period: '.',
  semicolon: ';',
  colon: ':',
  'question mark': '?',
  'exclamation mark': '!',
  'exclamation point': '!',
}
const mark = `(${Object.keys(marks).join('|')})`
const ofMark = new RegExp(
  `^(\\w+)(?: out| in)? (?:an?|the|that) ${mark} (after|before) (.+?)(?: (?:to|with|into) an? ${mark})?\\W?$`,
  'i',
)

export const speaksOfMarks = (request: string): boolean =>
  new RegExp(
    `\\b(?:an?|the|that) ${mark}(?: (?:after|before|to|with|in|at|from|between)\\b|\\W*$)`,
    'i',
  ).test(request)

/** A mark to put in, take out or change beside some words. */
function punctuationIn(request: string): Literal | undefined {
  const [, verb = '', named = '', side, anchor, other] = ofMark.exec(unprefaced(request)) ?? []
  const adds = /^(?:add|put|insert)$/i.test(verb)
  if (!anchor || !(adds || other || cuts(request))) return undefined
  const said = marks[named.toLowerCase()]!
  const [old, fresh] = adds ? ['', said] : [said, marks[other?.toLowerCase() ?? ''] ?? '']
  return {
    finds: wordingsOf(/^["“][^"”]*$/.test(anchor) ? `${anchor}"` : anchor),
    change({ text }, start, end) {
      const at = side === 'after' ? end : text.slice(0, start).replace(/\p{P}? $/u, '').length
      const had = /^[,.;:?!]?/.exec(text.slice(at))![0]
      const rest = text.slice(at + old.length)
      if (had !== old || at === 0) return text
      return (
        text.slice(0, at) +
        fresh +
        (/[.?!]/.test(fresh) ? rest.replace(/^ \p{Ll}/u, (next) => next.toUpperCase()) : rest)
      )
    },
  }
}

/** The stretches of a clause that have the same words, with the stops and quotes at the ends of `find` if it has them too. */
export function occurrences(text: string, find: string): [number, number][] {
  const [clause, wanted] = [tokensOf(text), tokensOf(find)]
  const same = (one: Token, other?: Token): boolean =>
    one.word === other?.word ||
    (isArticle(one) && isArticle(other) && one.word !== 'the' && other!.word !== 'the')
  const [lead, tail] = [find.slice(0, wanted[0]?.start), find.slice(wanted.at(-1)?.end)]
  return clause.flatMap((first, at): [number, number][] => {
    if (wanted.length === 0 || !wanted.every((token, offset) => same(token, clause[at + offset]))) return []
    const { end } = clause[at + wanted.length - 1]!
    const isPart = text[first.start - 1] === '-' && text[first.start - 2] !== '-'
    const lacksEnding = /^['’]s\b/.test(tail) && !/^['’]s\b/.test(text.slice(end))
    return isPart || lacksEnding
      ? []
      : [
          [
            first.start - (text.slice(0, first.start).endsWith(lead) ? lead.length : 0),
            end + (fold(text.slice(end, end + tail.length)) === fold(tail) ? tail.length : 0),
          ],
        ]
  })
}

/** Each place where the edit that a request spells out can be made, best first. Undefined if there is none. */
export function literalSwaps(request: string, places: readonly Place[]): Swap[] | undefined {
  const said = new Set(tokensOf(request).flatMap(({ key, tells }) => (tells ? key : [])))
  const literals = speaksOfMarks(request)
    ? [punctuationIn(request)]
    : [...pairsIn(request), ...runsIn(request), insertionIn(request), cutIn(request)]
  for (const literal of literals) {
    for (const find of literal?.finds ?? []) {
      const swaps = places
        .flatMap((place) =>
          occurrences(place.text, find).map(([start, end]) => {
            const beside = [
              ...tokensOf(place.text.slice(0, start)).slice(-2),
              ...tokensOf(place.text.slice(end)).slice(0, 2),
            ]
            const score = 6 + 4 * place.fit + beside.filter(({ key }) => said.has(key)).length / 2
            return { place, changed: literal!.change(place, start, end), score, isFounded: true }
          }),
        )
        .filter(({ place, changed }) => changed !== place.text && !/“[,.!?]?” ?\p{L}/u.test(changed))
        .flatMap((swap) =>
          /[\p{L}\p{N}]/u.test(swap.changed)
            ? swap
            : withoutSentence(swap.place).map((whole) => ({ ...whole, score: swap.score })),
        )
      if (swaps.length > 0) return swaps.sort((a, b) => b.score - a.score)
    }
  }
  return undefined
}
