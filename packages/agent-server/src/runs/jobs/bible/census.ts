import type { Prose } from '../../../story/links-prose.js'
import {
  hasSurname,
  hasTitle,
  isBare,
  readName,
  runsIn,
  shortens,
  soundsLikePlace,
  spelling,
  type Name,
} from './names.js'

/*
 * Whether “Mr. Holmes” is “Sherlock Holmes” depends on who else is in the book, and a step has read only part of it.
 * So the server goes by the capitalised words of the whole text, which needs no model. The forms that hold a word are
 * sorted into bearers, the fullest first, and a short form belongs to a bearer only if it fits no other.
 */

interface Form {
  name: Name
  /** How often the text has it, other than at the start of a sentence. */
  uses: number
  /** It is known to be someone's name. */
  attested: boolean
}

/** By word, and then by spelling. */
type Forms = Map<string, Map<string, Form>>

const known = new WeakMap<Prose, Forms>()
/** With fewer uses of a word than this, their proportions say nothing. */
const manyUses = 20

function formsOf(texts: Iterable<string>, attested: boolean): Forms {
  const uses = new Map<string, number>()
  for (const text of texts) uses.set(text, (uses.get(text) ?? 0) + Number(!attested))
  const forms: Forms = new Map()
  for (const [text, count] of uses) {
    const name = readName(text)
    if (!name) continue
    for (const word of new Set(name.words)) {
      const ofWord = forms.get(word) ?? new Map<string, Form>()
      forms.set(word, add(ofWord, spelling(name), { name, uses: count, attested }))
    }
  }
  return forms
}

function add(forms: Map<string, Form>, key: string, { name, uses, attested }: Form): Map<string, Form> {
  const other = forms.get(key)
  return forms.set(key, { name, uses: uses + (other?.uses ?? 0), attested: attested || !!other?.attested })
}

/** Read once for each change to the text. */
export function formsIn(prose: Prose): Forms {
  const written = (): string[] =>
    prose.paragraphs.flatMap(({ text }) => runsIn(text).map(({ sure, end }) => text.slice(sure, end)))
  return known.get(prose) ?? known.set(prose, formsOf(written(), false)).get(prose)!
}

/** Whom a name stands for. */
export interface Bearer {
  /** The fullest form of their name. Two names are one person if this is spelled the same. */
  name: Name
  /** It fits several people, so it stands only for itself. */
  contested: boolean
  /** It is no more than a surname that several share, and the book does not mostly call someone by it alone. */
  nobody: boolean
}

/** `pooled` has every title that they have been given. */
interface Person {
  name: Name
  pooled: Name
}

const letters = ({ words }: Name): number => words.join('').length
const fullestFirst = (a: Name, b: Name): number =>
  b.words.length - a.words.length ||
  letters(b) - letters(a) ||
  b.titles.length - a.titles.length ||
  (spelling(a) < spelling(b) ? -1 : 1)

export class Census {
  readonly #sources: readonly Forms[]
  readonly #bearers = new Map<string, Map<string, Bearer>>()

  private constructor(sources: readonly Forms[]) {
    this.#sources = sources
  }

  static of(book: Iterable<Prose>): Census {
    return new Census([...book].map(formsIn))
  }

  /** This census and some names that are known to be people's. */
  with(names: Iterable<string>): Census {
    return new Census([...this.#sources, formsOf(names, true)])
  }

  /** The names that hold a word. There are none if its capital is only ever a sentence's. */
  namesWith(word: string): Name[] {
    return this.#formsWith(word).map(({ name }) => name)
  }

  bearerOf(name: Name): Bearer {
    const word = name.words.at(-1)!
    const bearers = this.#bearers.get(word) ?? sortOut(word, this.#formsWith(word))
    this.#bearers.set(word, bearers)
    return bearers.get(spelling(name)) ?? { name, contested: false, nobody: false }
  }

  #formsWith(word: string): Form[] {
    const all = new Map<string, Form>()
    for (const forms of this.#sources) forms.get(word)?.forEach((form, key) => add(all, key, form))
    return [...all.values()]
  }
}

/** The bearer of each form of a word, by its spelling. */
function sortOut(word: string, forms: readonly Form[]): Map<string, Bearer> {
  const total = forms.reduce((sum, { uses }) => sum + uses, 0)
  const alone = forms.find(({ name }) => isBare(name))?.uses ?? 0
  const isUsual = total >= manyUses && alone > total / 2
  // Two names meet by chance now and then: “In Moscow Pierre…”.
  const isChance = ({ name, uses, attested }: Form): boolean =>
    !attested && name.titles.length === 0 && total >= manyUses && uses <= Math.max(1, total / 100)
  const names = forms
    .filter((form) => !isChance(form) && (form.name.words.at(-1) === word || !soundsLikePlace(form.name)))
    .map(({ name }) => name)
    .sort(fullestFirst)
  const rivals = names.filter((name) => name.words.length === 1 && !isBare(name)).length
  const people: Person[] = []
  const bearers = new Map<string, Bearer>()
  for (const name of names) {
    const fitting = fittedBy(name, people)
    const [person] = fitting
    const contested = fitting.length > 1
    const joins = person && !contested && !mayBeRelative(name, person.pooled, rivals)
    if (joins) person.pooled.titles.push(...name.titles)
    else if (!contested) people.push({ name, pooled: { ...name, titles: [...name.titles] } })
    const isSurname = isBare(name) && fitting.some(({ pooled }) => hasSurname(pooled, word))
    bearers.set(spelling(name), {
      name: joins ? person.name : name,
      contested,
      nobody: contested && isSurname && !isUsual,
    })
  }
  return bearers
}

/** Sir William is Sir William Lucas before he is William Goulding. Miss Bennet is whichever is the eldest there. */
function fittedBy(name: Name, people: readonly Person[]): Person[] {
  const fitting = people.filter(({ pooled }) => shortens(name, pooled))
  const titled = fitting.filter(({ pooled }) => pooled.titles.some((title) => name.titles.includes(title)))
  return titled.length > 0 && !hasTitle(name, 'unmarried') ? titled : fitting
}

/** `rivals` counts the titles that the book puts before this one word. */
function mayBeRelative(name: Name, person: Name, rivals: number): boolean {
  if (name.words.length > 1) return false
  if (isBare(name) && person.titles.includes('lady')) return true
  if (name.words[0] !== person.words.at(-1)) return false
  // A bare surname is seldom the woman who has it with a title, and is often her husband or brother.
  if (isBare(name)) return hasTitle(person, 'female')
  // Nothing says whether Jane Bennet is Mrs. Bennet, or which of Mr. and Miss Darcy is Georgiana Darcy.
  return person.titles.length === 0 && (hasTitle(name, 'married') || rivals > 1)
}
