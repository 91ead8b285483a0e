import { estimateTokens } from '@inkwarden/agent-client'
import type { Story } from '@inkwarden/protocol'
import type { Asked } from '../asked.js'
import { questionIn } from '../mood.js'
import { keyOf } from '../english/forms.js'
import { numberPattern } from '../values.js'
import { foldedWords } from './corpus.js'
import { Excerpts, type Excerpt } from './excerpts.js'
import { factsOf, notesInStory, type Facts } from './facts.js'
import { ideasOf, matches, tellingWords, type Idea, type Match } from './ranking.js'

type Evidence = Excerpt<Facts>

/**
 * A weak model does worse with more, and reads slowly, so it gets a further round only if the last held no answer. A
 * passage that scores less than `weakest` of the best one only distracts.
 */
const rounds = [
  { tokens: 480, weakest: 0.62 },
  { tokens: 640, weakest: 0.3 },
  { tokens: 640, weakest: 0.3 },
]
const overviewTokens = 1_200
const mostMatches = 600
const weights = { open: 1.45, named: 1.8, field: 1.15, fitsAnswer: 1.35, hasName: 1.12 }

/** They say that something is asked, and nothing of what. */
const asking =
  / (?:sorry|please|pls|thanks|again|remind|remember|recall|forg[eo]t|cant|(?:tell|give|show|find|check for|look up for) (?:me|us)|look up|i (?:need|want|wonder|have|got)|like to know|at present|(?:kind|sort|type) of|(?:what|who|where|how|s?he|that|there)s|(?:is|was|does|did)nt|exactly|actually|many|much|name|called|story|book|get|gets|got)(?= )/g

const number = new RegExp(`\\b(?:${numberPattern}|hundred|thousand|million|dozen|score|twice)\\b`, 'i')
const money =
  /[£$€]|\b(?:pounds?|guineas?|shillings?|(?:six)?pence|sovereigns?|dollars?|cents?|euros?|francs?|roubles?|rubles?|crowns?|coins?|thousand)\b/i
const time =
  /\d|day\b|o['’]clock|\b(?:night|morning|evening|noon|midnight|ago|since|Easter|Christmas|[JFMASOND]\w+(?:ary|ber))\b/

/** Whether a clause has the kind of thing that the question asks for, if the question tells. */
function answerTest(question: string, ideas: readonly Idea[]): ((text: string) => boolean) | undefined {
  if (/ how much | (?:cost|price|salary|wages?|pay|paid|income|fortune|worth) /.test(question))
    return (text) => money.test(text) && number.test(text)
  if (
    / how (?:many|old|long|far|big|tall|high|often) | (?:what|which) (?:year|time|age|date) | (?:age|population|number) /.test(
      question,
    )
  )
    return (text) => number.test(text.replace(/\bone\b/gi, ''))
  if (/^ when | (?:what|which) (?:day|month) /.test(question)) return (text) => time.test(text)
  const thing = / (?:what|which)(?: (?:kind|sort|type) of)? (\S+)|^ (\S+) of /
    .exec(question)
    ?.slice(1)
    .find(Boolean)
  const kinds = ideas.find(({ word }) => word === thing)?.kinds
  if (kinds?.size) return (text) => foldedWords(text).some((word) => kinds.has(keyOf(word)))
  return undefined
}

/** A name that the question does not have, for one that asks who or where. */
function nameTest(question: string): ((text: string) => boolean) | undefined {
  if (!/ (?:whos?e?|whom|where|name|called|(?:what|which) \S+) /.test(question)) return undefined
  return (text) =>
    (text.match(/(?<=[\p{Ll},] )\p{Lu}\p{Ll}{2,}/gu) ?? []).some(
      (name) => !question.includes(` ${foldedWords(name)[0]}`),
    )
}

/** For each word of a character's names, the others. */
function otherNames(story: Story): (word: string) => string[] {
  const cast = story
    .all('note')
    .filter(({ kind }) => kind === 'character')
    .map(({ title, aliases }) => tellingWords([title, ...aliases].join(' ')))
  const owners = new Map<string, string[][]>()
  for (const names of cast)
    for (const key of new Set(names.map(keyOf))) owners.set(key, [...(owners.get(key) ?? []), names])
  return (word) => {
    const [names = [], other] = owners.get(keyOf(word)) ?? []
    return other ? [word] : names.filter((name) => owners.get(keyOf(name))?.length === 1)
  }
}

/** With nothing to go by, a question about a note is about all of it, as when it asks for a summary. */
function overviewOf(sources: readonly Facts[]): Evidence[] {
  let left = overviewTokens
  return sources.flatMap((source) => {
    const fitting = source.clauses.filter(({ text }) => (left -= estimateTokens(text)) >= 0)
    return fitting.length > 0 ? { source, text: fitting.map(({ text }) => text).join(' ') } : []
  })
}

/** The passages, fields and records that are likeliest to answer a question, best first, in rounds. */
export async function evidenceFor(asked: Asked): Promise<Evidence[][]> {
  const { reading, story, scope, open, subject } = asked
  const words = tellingWords(
    asked
      .without(scope, questionIn(asked.message))
      .replace(asking, '')
      .replace(/ (?:scene|chapter|note|summar\w+|recap|happens?)(?= )/g, ''),
  )
  if (words.length === 0)
    return [overviewOf(await factsOf(reading, scope.length > 0 ? scope : open ? [open] : [], false))]
  const notes = [...new Set([...notesInStory(story), ...scope, ...asked.meant])]
  const inScope = new Set(scope)
  const weightOf = ({ note, clauses }: Facts): number =>
    (clauses.length === 1 && (!note || asked.meant.includes(note)) ? weights.field : 1) *
    (note && inScope.has(note) ? weights.named : 1)
  const sources = (await factsOf(reading, notes, true)).map((source) => ({
    ...source,
    weight: weightOf(source),
  }))
  const ideas = ideasOf(words, sources, otherNames(story))
  const fits = answerTest(subject, ideas)
  const [test, gain] = fits ? [fits, weights.fitsAnswer] : [nameTest(subject), weights.hasName]
  const favouring = (
    found: Match<Facts>[],
    isFavoured: (match: Match<Facts>) => boolean | undefined,
    by: number,
  ): Match<Facts>[] =>
    found
      .map((match) => (isFavoured(match) ? { ...match, score: match.score * by } : match))
      .sort((a, b) => b.score - a.score)
  const anywhere = favouring(
    matches(sources, ideas, mostMatches),
    ({ source, at }) => test?.(source.clauses[at]!.text),
    gain,
  )
  // If the open note has no answer, it is no likelier than another.
  const near = favouring(
    anywhere,
    ({ source }) => open && source.note === open && !inScope.has(open),
    weights.open,
  )
  const excerpts = new Excerpts<Facts>()
  return rounds.map(({ tokens, weakest }, round) => {
    const found = round === 0 ? near : anywhere
    return excerpts.take(
      found.filter(({ score }) => score >= found[0]!.score * weakest),
      tokens,
    )
  })
}
