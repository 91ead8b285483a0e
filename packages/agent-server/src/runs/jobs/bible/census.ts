import type { Prose } from '../../../story/links-prose.js'
import {
  hasSurname,
  isBare,
  isFemale,
  isMarried,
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
 * sorted into bearers, the fullest first, and a short form belongs to a bearer only if it fits no other. A stray
 * capital can only add a bearer, and so keep two names apart.
 */

/** By word, and then by spelling. */
type Forms = Map<string, Map<string, Name>>

const known = new WeakMap<Prose, Forms>()

function formsOf(texts: Iterable<string>): Forms {
  const forms: Forms = new Map()
  for (const name of [...new Set(texts)].flatMap((text) => readName(text) ?? [])) {
    for (const word of name.words) forms.set(word, (forms.get(word) ?? new Map()).set(spelling(name), name))
  }
  return forms
}

/** Read once for each change to the text. */
export function formsIn(prose: Prose): Forms {
  const written = (): string[] =>
    prose.paragraphs.flatMap(({ text }) => runsIn(text).map(({ sure, end }) => text.slice(sure, end)))
  return known.get(prose) ?? known.set(prose, formsOf(written())).get(prose)!
}

/** Whom a name stands for. */
export interface Bearer {
  /** The fullest form of their name. Two names are one person if this is spelled the same. */
  name: Name
  /** It fits several people, so it stands only for itself. */
  contested: boolean
  /** It is no more than a surname that several share. */
  nobody: boolean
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
    return new Census([...this.#sources, formsOf(names)])
  }

  /** The forms that hold a word. There are none if its capital is only ever a sentence's. */
  formsWith(word: string): Name[] {
    return [...new Map(this.#sources.flatMap((forms) => [...(forms.get(word) ?? [])])).values()]
  }

  bearerOf(name: Name): Bearer {
    const word = name.words.at(-1)!
    const bearers = this.#bearers.get(word) ?? this.#sort(word)
    this.#bearers.set(word, bearers)
    return bearers.get(spelling(name)) ?? { name, contested: false, nobody: false }
  }

  #sort(word: string): Map<string, Bearer> {
    const forms = this.formsWith(word)
      .filter((form) => form.words.at(-1) === word || !soundsLikePlace(form))
      .sort(fullestFirst)
    const titled = forms.filter((form) => form.words.length === 1 && !isBare(form))
    /** `pooled` has every title that they have been given. */
    const people: { name: Name; pooled: Name }[] = []
    const bearers = new Map<string, Bearer>()
    for (const form of forms) {
      const fitting = people.filter(({ pooled }) => shortens(form, pooled))
      const [person] = fitting
      const contested = fitting.length > 1
      const joins = person && !contested && !mayBeRelative(form, person.pooled, titled.length)
      if (joins) person.pooled.titles.push(...form.titles)
      else if (!contested) people.push({ name: form, pooled: { ...form, titles: [...form.titles] } })
      const nobody = contested && isBare(form) && fitting.some(({ pooled }) => hasSurname(pooled, word))
      bearers.set(spelling(form), { name: joins ? person.name : form, contested, nobody })
    }
    return bearers
  }
}

/** `rivals` counts the titles that the book puts before this one word. */
function mayBeRelative(form: Name, person: Name, rivals: number): boolean {
  if (form.words.length > 1 || form.words[0] !== person.words.at(-1)) return false
  // A bare surname is seldom the woman who has it with a title, and is often her husband or brother.
  if (isBare(form)) return isFemale(person)
  // Nothing says whether Jane Bennet is Mrs. Bennet, or which of Mr. and Miss Darcy is Georgiana Darcy.
  return person.titles.length === 0 && (isMarried(form) || rivals > 1)
}
