import type { SearchHit } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { bestCluster, passageOf, type Cluster, type Field } from './search-passage.js'
import {
  distinct,
  isFunctionWord,
  isQuestion,
  looseTerms,
  parseQuery,
  type Query,
  type Term,
} from './search-query.js'
import { streamOf, type Range } from './search-words.js'

export { fold } from './search-words.js'

/** A note made ready for searching. Making one costs more than searching it, so keep it until the note changes. */
export interface Searchable {
  id: string
  title: string
  /** The streams of its title and of each alias. */
  called: string[]
  names: Field
  synopsis: Field
  body: Field
}

export interface SearchOptions {
  offset: number
  limit: number
  /** Give the best partial matches when no note, or for a question no passage, matches in full; or `always`. */
  loose?: boolean | 'always'
}

export interface SearchResult {
  hits: SearchHit[]
  total: number
  /** Set when the hits hold only some of the words, or other forms of them. */
  partial?: true
}

/** Each term costs one pass over the project. */
const mostTerms = 64

export function field(raw: string): Field {
  const text = raw.normalize().replace(/\n{2,}/g, '\n')
  return { text, stream: streamOf(text) }
}

/** `text` may be a field made earlier, which is the costly part. */
export function searchable(note: {
  id: string
  title: string
  aliases: readonly string[]
  synopsis: string
  text: string | Field
}): Searchable {
  const names = [note.title, ...note.aliases]
  return {
    id: note.id,
    title: note.title,
    called: names.map(streamOf),
    names: field(names.join(', ')),
    synopsis: field(note.synopsis),
    body: typeof note.text === 'string' ? field(note.text) : note.text,
  }
}

/** Best first; equal notes stay in the order given. */
export function search(notes: Iterable<Searchable>, text: string, options: SearchOptions): SearchResult {
  const query = parseQuery(text)
  const tooLong = query.groups.flat().length + query.excluded.length > mostTerms
  if (tooLong && !options.loose) {
    throw new InkwardenError('bad_request', `A search can have at most ${mostTerms} words and phrases.`)
  }
  const excluded = query.excluded.slice(0, mostTerms)
  const allowed = [...notes].filter((note) => !excluded.some((term) => holds(note, term)))
  const loose = options.loose ? looseTerms(query).slice(0, mostTerms) : []

  if (!tooLong && options.loose !== 'always') {
    const ranked = rankFullMatches(allowed, query)
    // A long chapter may hold every word of a question by chance, pages apart.
    const answered = isQuestion(text) ? ranked.some(holdsAllTogether) : ranked.length > 0
    if (answered || loose.length === 0) return pageOf(ranked, options)
  }
  const ranked = rank(allowed, loose, streamOf(text)).filter(({ score }) => score > 0)
  return ranked.length > 0 ? { ...pageOf(ranked, options), partial: true } : pageOf(ranked, options)
}

function holds(note: Searchable, { words }: Term): boolean {
  return fieldsOf(note).some(({ stream }) => stream.includes(` ${words} `))
}

/** Words such as "the" are required like any other, but beside more telling ones they are not counted or marked. */
function rankFullMatches(notes: readonly Searchable[], { groups }: Query): Ranked[] {
  const matching = new Set(
    notes.filter((note) => groups.every((group) => group.some((term) => holds(note, term)))),
  )
  if (groups.length === 0 || matching.size === 0) return []
  const terms = distinct(groups.flat())
  const telling = terms.filter((term) => !isFunctionWord(term))
  const asked = ` ${groups
    .flat()
    .map(({ words }) => words)
    .join(' ')} `
  return rank(notes, telling.length > 0 ? telling : terms, asked).filter(({ note }) => matching.has(note))
}

const fieldsOf = (note: Searchable): Field[] => [note.names, note.synopsis, note.body]

/** For each term, its matches in a field. */
type Found = Range[][]

interface Candidate {
  note: Searchable
  names: Found
  synopsis: Found
  body: Found
}

interface Ranked extends Candidate {
  score: number
  weights: number[]
  cluster: Cluster
}

/** BM25's usual constants: how soon repeats stop counting, and how much length counts against a note. */
const saturation = 1.2
const lengthPenalty = 0.75

/**
 * BM25, in which a match in a name or a synopsis counts for several in the text. A long chapter holds most
 * words somewhere, so terms that come together in one passage count again. A note that is called just
 * what was `asked` (a stream) leads.
 */
function rank(notes: readonly Searchable[], terms: readonly Term[], asked: string): Ranked[] {
  const candidates = notes.map((note) => {
    const [names = [], synopsis = [], body = []] = fieldsOf(note).map(({ stream }) =>
      terms.map((term) => term.find(stream)),
    )
    const has = terms.map((_, term) => [names, synopsis, body].some((found) => found[term]!.length > 0))
    return { note, names, synopsis, body, has }
  })
  const weights = terms.map((_, index) => {
    const holders = candidates.filter(({ has }) => has[index]).length
    const rarity = Math.log(1 + (notes.length - holders + 0.5) / (holders + 0.5))
    // The uses of a word in the whole project tell more than BM25's count of notes, where the notes are few.
    const uses = candidates.reduce((sum, { body }) => sum + body[index]!.length, 0)
    return rarity + 4 / Math.log2(4 + uses)
  })
  const usualLength = notes.reduce((sum, { body }) => sum + body.stream.length, 0) / notes.length

  return candidates
    .map((candidate) => {
      const { note, names, synopsis, body } = candidate
      const length = 1 - lengthPenalty + (lengthPenalty * note.body.stream.length) / usualLength
      const cluster = bestCluster(body, weights)
      let score = 2 * Math.max(cluster.weight, bestCluster(synopsis, weights).weight)
      const isNamed = note.called.includes(asked)
      weights.forEach((weight, term) => {
        const count = body[term]!.length / length + 2 * synopsis[term]!.length
        score += (weight * count * (saturation + 1)) / (count + saturation)
        if (names[term]!.length > 0) score += weight * (isNamed ? 10 : 2.5)
      })
      return { ...candidate, score, weights, cluster }
    })
    .sort((a, b) => b.score - a.score)
}

function holdsAllTogether({ cluster, weights }: Ranked): boolean {
  return cluster.weight > weights.reduce((sum, weight) => sum + weight, 0) - 1e-6
}

function pageOf(ranked: readonly Ranked[], { offset, limit }: SearchOptions): SearchResult {
  return { hits: ranked.slice(offset, offset + limit).map(hitOf), total: ranked.length }
}

/** Shows the text, unless the synopsis has more of the query, or only a name has any. */
function hitOf({ note, names, synopsis, body, weights, cluster }: Ranked): SearchHit {
  const hit = (shown: Field, { ranges }: Cluster, found: Found): SearchHit => ({
    noteId: note.id,
    title: note.title,
    ...passageOf(shown, ranges, found.flat()),
  })
  const inSynopsis = bestCluster(synopsis, weights)
  if (inSynopsis.weight > cluster.weight) return hit(note.synopsis, inSynopsis, synopsis)
  if (cluster.weight > 0) return hit(note.body, cluster, body)
  const named = hit(note.names, bestCluster(names, weights), names)
  const about = passageOf(note.synopsis.text ? note.synopsis : note.body, [], []).passage
  return about ? { ...named, passage: `${named.passage}: ${about}` } : named
}
