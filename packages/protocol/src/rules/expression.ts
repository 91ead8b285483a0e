import { limits } from '../limits.js'

/*
 * The language of a branching story's conditions and assignments. Loosest first:
 *
 *   or        and        not        == != < <= > >=        + -        * / %        -x
 *
 * Its operands are whole numbers, "text", true, false, variables and brackets.
 */

export type Value = boolean | number | string
export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>='
export type Arithmetic = '+' | '-' | '*' | '/' | '%'
export type Operator = 'or' | 'and' | Comparison | Arithmetic

/** A stretch of an expression's source, in UTF-16 code units. */
export interface Place {
  start: number
  end: number
}

export interface Mistake extends Place {
  message: string
}

export type Expression = Place &
  (
    | { is: 'value'; value: Value }
    | { is: 'variable'; name: string }
    | { is: 'not' | 'negative'; operand: Expression }
    | { is: 'operation'; operator: Operator; left: Expression; right: Expression }
  )

interface Token extends Place {
  /** A sign is an operator, a bracket or a word of the language, in its usual spelling. */
  is: 'number' | 'text' | 'name' | 'sign' | 'end'
  text: string
}

const name = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_]*`
const token = new RegExp(
  String.raw`\s*(?:(?<number>\d[\d.]*)|(?<name>${name})|(?<text>"(?:[^"\\]|\\.)*"|'[^']*'|[“„][^”“]*[”“]|‘[^’]*’)|(?<sign>[=!]==?|[<>]=|&&|\|\||\S))`,
  'guy',
)
const wholeName = new RegExp(`^${name}$`, 'u')
const words = ['and', 'or', 'not', 'true', 'false', 'is']
const spellings = new Map(
  Object.entries({
    ...{ '&&': 'and', '||': 'or', '!': 'not', '=': '==', '===': '==', is: '==', '!==': '!=' },
    ...{ '≠': '!=', '≤': '<=', '≥': '>=', '−': '-', '×': '*' },
  }),
)
const comparisons = ['==', '!=', '<', '<=', '>', '>=']

export const isVariableName = (text: string): boolean =>
  wholeName.test(text) && !words.includes(variableKey(text))

/** The same for all spellings of one variable's name. */
export const variableKey = (text: string): string => text.normalize('NFC').toLowerCase()

/** A value as an expression writes it. */
export const literalOf = (value: Value): string =>
  typeof value === 'string' ? `"${value.replace(/["\\]/g, '\\$&')}"` : String(value)

function tokensOf(source: string): Token[] {
  return [...source.matchAll(token)].map(({ 0: whole, index, groups = {} }) => {
    const end = index + whole.length
    const text = whole.trimStart()
    const place = { start: end - text.length, end }
    if (groups.number) return { is: 'number', text, ...place }
    if (groups.text) {
      const inner = text.slice(1, -1)
      return { is: 'text', text: text.startsWith('"') ? inner.replace(/\\(.)/gu, '$1') : inner, ...place }
    }
    if (isVariableName(text)) return { is: 'name', text, ...place }
    return { is: 'sign', text: spellings.get(text.toLowerCase()) ?? text.toLowerCase(), ...place }
  })
}

/** Carries a mistake out of a recursive walk. */
export class Mistaken extends Error {
  readonly mistake: Mistake

  constructor({ start, end }: Place, message: string) {
    super(message)
    this.mistake = { start, end, message }
  }

  static caught<Result>(walk: () => Result): Result | Mistake {
    try {
      return walk()
    } catch (error) {
      if (error instanceof Mistaken) return error.mistake
      throw error
    }
  }
}

class Parser {
  readonly #tokens: Token[]
  readonly #end: Token
  readonly #depths = new Map<Expression, number>()
  #at = 0
  #open = 0

  constructor(source: string) {
    this.#tokens = tokensOf(source)
    this.#end = { is: 'end', text: '', start: source.length, end: source.length }
  }

  whole(): Expression {
    const expression = this.#or()
    if (this.#next.is !== 'end') throw this.#unexpected('an operator such as “and” or “==”')
    return expression
  }

  get #next(): Token {
    return this.#tokens[this.#at] ?? this.#end
  }

  #take(...signs: string[]): Token | undefined {
    return this.#next.is === 'sign' && signs.includes(this.#next.text) ? this.#tokens[this.#at++] : undefined
  }

  #unexpected(wanted: string): Mistaken {
    const next = this.#next
    if (next.is === 'sign' && /["'“„‘]/.test(next.text))
      return new Mistaken(next, 'This quotation mark is never closed.')
    return new Mistaken(
      next,
      `Expected ${wanted}, but ${next.is === 'end' ? 'it ends' : `found “${next.text}”`}.`,
    )
  }

  #limit(depth: number, place: Place): void {
    if (depth > limits.expressionDepth)
      throw new Mistaken(
        place,
        `An expression goes at most ${limits.expressionDepth} operations or brackets deep.`,
      )
  }

  #over(node: Expression, ...operands: Expression[]): Expression {
    const depth = 1 + Math.max(...operands.map((operand) => this.#depths.get(operand) ?? 0))
    this.#limit(depth, node)
    this.#depths.set(node, depth)
    return node
  }

  #inside(opening: Token, read: () => Expression): Expression {
    this.#limit(++this.#open, opening)
    const inner = read()
    this.#open--
    return inner
  }

  #joined(left: Expression, operator: string, right: Expression): Expression {
    const place = { start: left.start, end: right.end }
    return this.#over({ is: 'operation', operator: operator as Operator, left, right, ...place }, left, right)
  }

  #chain(signs: string[], operand: () => Expression): Expression {
    let left = operand()
    for (let sign = this.#take(...signs); sign; sign = this.#take(...signs))
      left = this.#joined(left, sign.text, operand())
    return left
  }

  #prefixed(is: 'not' | 'negative', sign: Token, read: () => Expression): Expression {
    const operand = this.#inside(sign, read)
    return this.#over({ is, operand, start: sign.start, end: operand.end }, operand)
  }

  #or(): Expression {
    return this.#chain(['or'], () => this.#chain(['and'], () => this.#not()))
  }

  #not(): Expression {
    const sign = this.#take('not')
    if (sign) return this.#prefixed('not', sign, () => this.#not())
    const left = this.#sum()
    const compared = this.#take(...comparisons)
    if (!compared) return left
    const operator = compared.text === '==' && this.#take('not') ? '!=' : compared.text
    const comparison = this.#joined(left, operator, this.#sum())
    const another = this.#take(...comparisons)
    if (another) throw new Mistaken(another, 'Join two comparisons with “and”.')
    return comparison
  }

  #sum(): Expression {
    return this.#chain(['+', '-'], () => this.#chain(['*', '/', '%'], () => this.#operand()))
  }

  #operand(): Expression {
    const { is, text, start, end } = this.#next
    const sign = this.#take('-', '(', 'true', 'false')
    if (sign?.text === '-') return this.#prefixed('negative', sign, () => this.#operand())
    if (sign?.text === '(') {
      const inner = this.#inside(sign, () => this.#or())
      if (!this.#take(')')) throw this.#unexpected('a closing bracket')
      return inner
    }
    if (sign) return { is: 'value', value: text === 'true', start, end }
    if (is === 'sign' || is === 'end') throw this.#unexpected('a variable or a value')
    this.#at++
    if (is === 'name') return { is: 'variable', name: text, start, end }
    if (is === 'text') return { is: 'value', value: text, start, end }
    if (text.includes('.') || Number(text) > limits.variableNumber)
      throw new Mistaken({ start, end }, `A number is whole, and at most ${limits.variableNumber}.`)
    return { is: 'value', value: Number(text), start, end }
  }
}

export function parseExpression(source: string): Expression | Mistake {
  const most = limits.expressionCharacters
  if (source.length > most)
    return { start: most, end: source.length, message: `An expression has at most ${most} characters.` }
  return Mistaken.caught(() => new Parser(source).whole())
}

/** The places where an expression names a variable, in order. */
export function variablesIn(source: string): (Place & { name: string })[] {
  return tokensOf(source).flatMap(({ is, text, start, end }) =>
    is === 'name' ? { name: text, start, end } : [],
  )
}

/** The source with some variables under new names, given by `variableKey`, and all else as it was written. */
export function renamedIn(source: string, names: ReadonlyMap<string, string>): string {
  return variablesIn(source).reduceRight(
    (text, { name, start, end }) =>
      text.slice(0, start) + (names.get(variableKey(name)) ?? name) + text.slice(end),
    source,
  )
}
