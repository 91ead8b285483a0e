import { isKindOf, type Likeness } from '../english/kin.js'
import { isWord } from '../english/spelling.js'
import type { Place } from './places.js'
import { isArticle, tokensOf, type Token } from './tokens.js'
import type { Wished } from './wish.js'

/** Of tokens, by their numbers. */
export interface Span {
  from: number
  to: number
}

export interface TrialParts {
  request: string
  wish: readonly Wished[]
  place: Place
  /** The keys of the likeliest clause and those beside it. A request's word that is among them says where, not what. */
  setting: ReadonlySet<string>
  alike: Likeness
}

const points = {
  place: 2.6,
  fresh: 2,
  old: 2.2,
  family: 2,
  otherFamily: -1.5,
  likeness: 2.2,
  unlike: -1.5,
  described: 1,
  neighbour: 0.8,
  smallNeighbour: 0.3,
  near: 0.6,
  extraWord: -0.5,
  leftOut: -1.3,
  hasAlready: -1.2,
  keptWord: -1,
  otherForm: -0.8,
  unnamed: -1.2,
  guess: -0.6,
}
/** Of `Wished.old`: the request merely has a word, suggests that it is to go, or leaves no doubt of it. */
const [mentioned, suggested, stated] = [0.25, 0.5, 1]
/** A request that does not say which words come in may have this many that the note lacks, and still be understood. */
const mostStrangers = 1
/** In words. */
const reach = 3

/**
 * Scores the ways of changing one clause: by what the wording says of the new and the old words, by the words around
 * them being the same in the request and the clause, and by the two being of one kind. Undefined rules a way out.
 */
export class Trial {
  readonly request: string
  readonly wish: readonly Wished[]
  readonly clause: Token[]
  readonly #parts: TrialParts
  /** The words that the request says are to go. */
  readonly #named: Wished[]

  constructor(parts: TrialParts) {
    this.request = parts.request
    this.wish = parts.wish
    this.clause = tokensOf(parts.place.text)
    this.#parts = parts
    this.#named = parts.wish.filter(({ old }) => old > stated)
  }

  /** How strongly the request says that a word of the clause is to go. */
  oldness({ key }: Token): number {
    return Math.max(0, ...this.wish.map((each) => (each.key === key ? each.old : 0)))
  }

  /** For bringing these words of the request into this clause at all. */
  ofFresh({ from, to }: Span): number | undefined {
    const { wish, request } = this
    const fresh = wish.slice(from, to)
    const others = this.#besides({ from, to })
    const isIdle = fresh.every((each) => this.#has(each) && !each.isAsked)
    if (isIdle || fresh.some(({ old }) => old > stated)) return undefined
    const severed = [
      [wish[from - 1], fresh[0]!.start - 1] as const,
      [wish[to], fresh.at(-1)!.end] as const,
    ].filter(([token, at]) => token && !this.#has(token) && /^-[^ >]/.test(request.slice(at)))
    const leftOut = others.filter((each) => each.isAsked && !this.#has(each))
    const isLocating = (each: Wished): boolean =>
      this.#parts.setting.has(each.key) && !each.isAsked && !each.family
    return (
      points.place * this.#parts.place.fit +
      points.fresh * Math.max(...fresh.map((each) => each.fresh)) +
      points.leftOut * (severed.length + leftOut.length * (fresh.some(({ isAsked }) => isAsked) ? 0.5 : 1)) +
      points.hasAlready * fresh.filter((each) => each.tells && (this.#has(each) || isLocating(each))).length +
      points.extraWord * fresh.slice(1).filter(({ isAsked }) => !isAsked).length
    )
  }

  /** For putting them before a word of the clause, as “a rusty key” does where the text has “a key”. */
  ofInsertion(span: Span, at: number): number | undefined {
    const { wish, clause } = this
    const fits =
      clause[at]!.tells && clause[at]!.key === wish[span.to]?.key && clause[at - 1]?.tells === false
    if (!fits || this.#named.length > 0 || wish[span.from]!.family === 'number') return undefined
    const ordered = /\b(?:insert|add)\b/i.test(this.request) ? points.fresh : 0
    return this.#linedUp(span, { from: at, to: at }) + points.near + ordered
  }

  /** For putting them in place of some words of the clause. */
  ofSwap(span: Span, gone: Span): { score: number; isFounded: boolean } | undefined {
    const { wish, clause } = this
    const [fresh, old] = [wish.slice(span.from, span.to), clause.slice(gone.from, gone.to)]
    const oldness = old.filter(({ tells }) => tells || old.length === 1).map((token) => this.oldness(token))
    const [least, most] = [Math.min(...oldness), Math.max(...oldness)]
    if (old.some(({ key }) => fresh.some((each) => each.tells && each.key === key))) return undefined
    if ((old.length > 1 && least < suggested && old.length !== fresh.length) || this.#splitsCompound(gone))
      return undefined

    const others = this.#besides(span)
    const kind = this.#sameKind(fresh.at(-1)!, old.at(-1)!)
    const lined = this.#linedUp(span, gone)
    // “The vegetable” describes the carrots.
    const isDescribed =
      most === 0 && kind > 0 && others.some((each) => each.old > 0 && isKindOf(old.at(-1)!.word, [each.word]))
    const isAlike = kind >= (most > 0 && fresh[0]!.isAsked ? 0.3 : 1)
    if (most < suggested && !isAlike && lined < points.neighbour && !isDescribed) return undefined

    const around = [
      ...clause.slice(Math.max(0, gone.from - reach), gone.from),
      ...clause.slice(gone.to, gone.to + reach),
    ]
    const isNear = around.some(({ key }) => others.some((each) => each.key === key))
    const isSaid = kind >= 0 && least > suggested
    const isLinedUp = kind >= 0.3 && lined >= points.neighbour + points.smallNeighbour
    const isOfFamily =
      kind >= points.family + points.otherForm &&
      fresh.at(-1)!.family !== undefined &&
      (least > 0 || lined > 0 || isNear)
    const isAsked = fresh.every((each) => each.isAsked || !each.tells)
    // “Change five to six” is not about some other number.
    const namesOther =
      most === 0 && others.some(({ family, old }) => family && family === fresh[0]!.family && old >= 0.9)
    const isFounded =
      (least > stated ||
        (!namesOther &&
          !this.#countsOther(span, gone) &&
          (isAsked
            ? isOfFamily || isSaid || isLinedUp || isDescribed || (least > mentioned && kind >= 0.9)
            : (isOfFamily || (isLinedUp && fresh[0]!.fresh > suggested)) &&
              this.#strangers(span).length <= mostStrangers))) &&
      (old.length === fresh.length || least > suggested) &&
      this.#fitsCompound(span, gone, least > stated || isOfFamily) &&
      this.#usesAll(span)
    const isWhole =
      old.length === fresh.length || !/\s/.test(this.#parts.place.text.slice(old[0]!.start, old.at(-1)!.end))
    const score =
      kind +
      lined +
      points.old * least +
      points.extraWord * Math.abs(old.length - fresh.length) +
      (old.length > 1 ? least - (isWhole ? 0.5 : 1) : 0) +
      (isDescribed ? points.described : 0) +
      (isNear ? points.near : 0) +
      (old.some(({ tells, key }) => tells && wish.some((each) => each.isAsked && each.key === key))
        ? points.keptWord
        : 0) +
      (this.#named.length > 0 && most <= stated ? points.unnamed : 0) +
      (isFounded ? 0 : points.guess)
    return { score, isFounded }
  }

  #has({ key }: Token): boolean {
    return this.clause.some((each) => each.key === key)
  }

  /** The request's other telling words. */
  #besides({ from, to }: Span): Wished[] {
    return this.wish.filter(({ tells }, at) => tells && (at < from || at >= to))
  }

  /** How far the request and the clause go on with the same words, on both sides. */
  #linedUp(span: Span, gone: Span): number {
    let score = 0
    for (const [at, there, step] of [
      [span.from - 1, gone.from - 1, -1],
      [span.to, gone.to, 1],
    ] as const) {
      for (let count = 0; count < reach; count++) {
        const [said, written] = [this.wish[at + count * step], this.clause[there + count * step]]
        if (!said || !written || (said.key !== written.key && !(isArticle(said) && isArticle(written)))) break
        score += said.tells ? points.neighbour : points.smallNeighbour
      }
    }
    return score
  }

  #sameKind(one: Token, other: Token): number {
    if (one.family && one.family === other.family)
      return points.family + (/\d/.test(one.word) === /\d/.test(other.word) ? 0 : points.otherForm)
    // A colour or a material may also be given by a word that no list has.
    const isStrict = [one, other].some(({ family }) => family && !/colour|material/.test(family))
    const kin = isStrict
      ? 0
      : Math.max(this.#parts.alike(one.word, other.word), one.isName && other.isName ? 0.5 : 0)
    const isUnlike = (kin === 0 && isWord(one.word) && isWord(other.word)) || (other.isName && !one.isName)
    return (
      points.likeness * kin +
      (isUnlike ? points.unlike : 0) +
      (isStrict || (one.family && other.family) ? points.otherFamily : 0)
    )
  }

  /** The request's other words that could be meant to come in, and that the note does not have anywhere. */
  #strangers(span: Span): Wished[] {
    return this.#besides(span).filter(
      ({ fresh, key }) => fresh > 0 && !this.#parts.place.vocabulary?.has(key),
    )
  }

  /** Whatever the request quotes, asks for, counts or names is brought in, or is there already. */
  #usesAll(span: Span): boolean {
    const { previous, next } = this.#parts.place
    const around = new Set(tokensOf(`${previous ?? ''} ${next ?? ''}`).map(({ key }) => key))
    const isQuoted = ({ start }: Token): boolean =>
      (this.request.slice(0, start).match(/["“”]/g)?.length ?? 0) % 2 === 1
    const isMissing = (token: Wished): boolean =>
      token.old <= stated && !this.#has(token) && !around.has(token.key)
    return (
      !this.#besides(span).some((token) => (token.isAsked || isQuoted(token)) && isMissing(token)) &&
      !this.#strangers(span).some(({ isName, family }) => isName || family)
    )
  }

  /** Half of a word such as “gold-rimmed” gives way only to one word that is plainly meant for it. */
  #fitsCompound(span: Span, { from, to }: Span, isPlain: boolean): boolean {
    const { text } = this.#parts.place
    const isPart =
      /\p{L}-$/u.test(text.slice(0, this.clause[from]!.start)) ||
      /^-\p{L}/u.test(text.slice(this.clause[to - 1]!.end))
    return !isPart || (isPlain && span.to - span.from === 1)
  }

  /** It leaves half of a word such as “hearth-rug” that the request names whole. */
  #splitsCompound({ from, to }: Span): boolean {
    const { clause } = this
    const isJoined = (one?: Token, next?: Token): boolean =>
      one !== undefined &&
      next !== undefined &&
      this.#parts.place.text.slice(one.end, next.start) === '-' &&
      [one, next].every((token) => this.oldness(token) >= suggested) &&
      !this.wish.some(({ key, isAsked }) => isAsked && [one.key, next.key].includes(key))
    return isJoined(clause[from - 1], clause[from]) || isJoined(clause[to - 1], clause[to])
  }

  /** “Three pockets” is about pockets, so it cannot be meant for a number that counts nothing of the kind. */
  #countsOther({ from, to }: Span, gone: Span): boolean {
    const counted =
      this.wish[from]!.family === 'number' && this.request[this.wish[to - 1]!.end] === ' ' && this.wish[to]
    if (!counted || !counted.word.endsWith('s') || counted.fresh === 0) return false
    return !this.clause
      .slice(gone.to, gone.to + reach)
      .some(({ key, word }) => key === counted.key || this.#parts.alike(word, counted.word) > 0.7)
  }
}
