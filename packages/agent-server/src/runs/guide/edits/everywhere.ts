import { readName } from '../../jobs/bible/names.js'
import { isManuscript, schemaOf, settled, text, type Asked, type Recogniser } from '../asked.js'
import * as cues from '../cues.js'
import { unprefaced } from '../mood.js'
import { keyOf, partsOf } from '../english/forms.js'
import { isWord } from '../english/spelling.js'
import { foldedWords, textsOf } from '../finding/corpus.js'
import { prompts } from '../prompts.js'
import { bare, quotedIn } from '../values.js'

type Pair = [find: string, replace: string]

const replacing =
  /^(?:(?:rename|change|replace|swap|turn|make)\s+)?(?:(?:the (?:word|name)|each|every)\s+)?(.+?)\s*(?:-*>|→|=>|\s(?:to|with|for|into|becomes|(?:should|needs to|is to) (?:be|become)(?: called| an?)?|is now(?: called)?)\s)\s*(.+)$/i
const properName = '(?:(?:Mrs?|Ms|Dr|St)\\.? )?\\p{Lu}[\\p{L}-]+(?: \\p{Lu}[\\p{L}-]+)*'
const name = new RegExp(`(?<![\\p{L}'’])${properName}|\\b\\p{Ll}{4,}\\b`, 'gu')
const rechristening = new RegExp(
  `^(?!(?:This|It|That|She|He)\\b)(${properName})(?:(?:['’]s| has) been| is(?: now| to be)?) (?:re(?:named|christened)|(?<=now |be )(?:called|named))(?: to| as)? (${properName})`,
  'u',
)

const thisNote = /(?: (?:in|within|across))? (?:this (?:whole |entire )?(?:scene|chapter|note)|here)\b/i

/** A sentence's first word is a name if it is no word, or stands alone. One without a capital must be put forward as one. */
function namesIn(request: string): string[] {
  return [...request.matchAll(name)].flatMap(({ 0: words, index }) => {
    const [before, after] = [request.slice(0, index), request.slice(index + words.length)]
    const isKnown = isWord(words.toLowerCase())
    if (/^\p{Ll}/u.test(words))
      return !isKnown &&
        (/(?:\b(?:to|with|for|use|not|of|like|be|becomes|is|now|called|rename|change|replace|swap)|[>→]) +$/i.test(
          before,
        ) ||
          /^ (?:is|should|becomes|to|-*>|→)/.test(after))
        ? words
        : []
    const opens = /(?:^|[.!?] )$/.test(before)
    const [first = '', ...rest] = words.split(' ')
    // “Send Ames instead” begins with a verb.
    if (
      opens &&
      rest.length > 0 &&
      partsOf(first.toLowerCase()).includes('v') &&
      !/^(?:['’]s| (?:is|has|should|becomes|to|-*>|→))/.test(after)
    )
      return rest.join(' ')
    const isOpening = opens && rest.length === 0
    return isOpening &&
      isKnown &&
      (index === 0 ||
        !/^(?:[,.]| *$)/.test(after) ||
        /^(?:Please|Thanks|Cheers|Sorry|Also|Yes|No)$/.test(words))
      ? []
      : words
  })
}

/** The two things that a request sets apart: by quotes, as names, or on either side of “to”. They may be in either order. */
function pairIn(request: string): Pair | undefined {
  const quoted = /^s\/([^/]+)\/([^/]+)\//.exec(request)?.slice(1) ?? quotedIn(request)
  if (quoted.length === 2) return quoted as Pair
  const names = namesIn(request.replace(cues.everywhere, ' '))
  const rest = unprefaced(
    request
      .replace(cues.everywhere, ' ')
      .replace(/, (?:change|fix|update|do) (?:it|that)\b|\bfrom now on\b/gi, '')
      .replace(/\s+/g, ' '),
  )
  const sides = replacing
    .exec(rest.replace(/^[\s,:]+|[\s,.?]+$/g, ''))
    ?.slice(1)
    .map(bare)
  const isPlain = (words: string): boolean =>
    !/[,.] (?<!\b(?:Mrs?|Ms|Dr|St)\. )|\b(?:in|not|instead|name|is|be)\b/.test(words) &&
    words.split(' ').length <= 3
  // What follows a name that replaces a name is a remark.
  if (
    sides?.every(isPlain) &&
    !(names.includes(sides[0]!) && names.some((each) => sides[1]!.startsWith(`${each} `)))
  )
    return sides as Pair
  const distinct = [
    ...new Set([...quoted, ...names.filter((words) => !quoted.some((each) => each.includes(words)))]),
  ]
  return distinct.length === 2
    ? (distinct.sort((a, b) => request.indexOf(a) - request.indexOf(b)) as Pair)
    : undefined
}

/** The words as the story first has them, if it does. */
async function asWritten({ reading, story }: Asked, words: string): Promise<string | undefined> {
  const [first = ''] = foldedWords(words)
  const found = [...(await textsOf(reading, story.all('note'))).values()].flatMap(({ clauses, places }) =>
    (places.get(keyOf(first)) ?? []).flatMap((at) => {
      const { text } = clauses[at]!
      const start = text.toLowerCase().indexOf(words.toLowerCase())
      return start < 0 ? [] : text.slice(start, start + words.length)
    }),
  )
  return found.includes(words) ? words : found[0]
}

/** One new name for “Colonel Ames” takes the place of Ames alone. */
function partMeant(old: string, fresh: string, request: string): string {
  const words = old.split(' ')
  const titles = readName(old)?.titles.length ?? 0
  if (/\s/.test(fresh) || !/^\p{Lu}/u.test(old)) return old
  if (/\b(?:first|given|christian) name\b/i.test(request)) return words[titles] ?? old
  return titles > 0 || /\b(?:sur|last |family )name\b/i.test(request) ? words.at(-1)! : old
}

export const replaceEverywhere: Recogniser = async (asked) => {
  const { message } = asked
  const request = unprefaced(message)
  // A name that no note has can only be renamed in the text.
  const renamesWord =
    /^rename (?!this|it\b|the |to |as )\p{L}+ (?:to|as) /iu.test(request) && asked.named.length === 0
  const rechristened =
    asked.all().length === 0 ? (rechristening.exec(request)?.slice(1) as Pair | undefined) : undefined
  const isCued =
    message.replace(/["“][^"“”]*["”]/g, '…').search(cues.everywhere) >= 0 || renamesWord || rechristened
  if (
    !isCued ||
    cues.leavesWording(request) ||
    /^(?:add|append|write|draft|comment|leave|create)\b/i.test(request)
  )
    return undefined
  if (/\b(?:except|apart from|other than|but not)\b/i.test(asked.order))
    return 'I cannot leave a part out of a replacement. Name the one scene, chapter or folder that it is for.'
  const place = asked.after('in|throughout|through|within|across')
  const scope = place && isManuscript(place) ? place : undefined
  const fixed = { within: scope && asked.name(scope) }
  const [quoted, other] = quotedIn(message)
  if (quoted && !other && cues.removes(asked.order) && !/\b(?:with|to|instead)\b/i.test(asked.order))
    return 'I cannot cut words everywhere, since each sentence would need mending. Cut them one at a time.'
  const pair = rechristened ?? pairIn(scope ? unprefaced(asked.unplaced.replace(thisNote, '')) : request)
  if (pair) {
    const isTurned = /\b(?:not|instead of|rather than|in place of|wherever)\b/i.test(
      request.slice(request.indexOf(pair[0]), request.lastIndexOf(pair[1])),
    )
    // An article that only one side has is not to be replaced.
    const [first, second] = pair.map((words) => /^the (?=\S)/i.test(words))
    if (first !== second && quoted === undefined)
      pair.forEach((words, side) => (pair[side] = words.replace(/^the /i, '')))
    const written = [await asWritten(asked, pair[0]), await asWritten(asked, pair[1])]
    const isInOrder = /^(?:rename|change|replace|turn)\b.* (?:to|with|into) |[>→]/i.test(asked.order)
    const old =
      isInOrder || written.every(Boolean) ? Number(isTurned) : Math.max(0, written.findIndex(Boolean))
    const find = partMeant(written[old] ?? pair[old]!, pair[1 - old]!, request)
    // A name that is also a word, like Will, must leave the word alone.
    const isName = /^\p{Lu}/u.test(find)
    const replace = pair[1 - old]!.replace(/^\p{Ll}/u, (letter) =>
      isName && /^\p{Ll}/u.test(pair[old]!) ? letter.toUpperCase() : letter,
    )
    return settled('replace_all', { ...fixed, find, replace, match_case: isName })
  }
  if (
    !/\b(?:rename|change|replace|swap|turn|call(?:ed)?|becomes?|should be|is now|from now on|instead of|use|put|make it|no more|gone off|to be|shall be|should say|fix|changing|them all)\b|[>→]|, (?:everywhere|throughout|globally)/i.test(
      request,
    )
  )
    return undefined
  return {
    tool: 'replace_all',
    prompt: prompts.pick('the old words to find, and the new words to replace them', message),
    schema: schemaOf({ find: text, replace: text }),
    fixed,
    said: ['find', 'replace'],
  }
}
