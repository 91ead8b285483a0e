import { literalOf, Mistaken, type Expression, type Mistake } from './expression.js'

export const variableKinds = ['boolean', 'number', 'text', 'choice'] as const
export type VariableKind = (typeof variableKinds)[number]

/** A `choice` is a text that is one of its `choices`. */
export interface ValueType {
  kind: VariableKind
  choices?: readonly string[]
}

/** The type of the variable that has a name, or a sentence on why there is none. */
export type TypeOfVariable = (name: string) => ValueType | string

const kindNames: Record<VariableKind, string> = {
  boolean: 'true or false',
  number: 'a number',
  text: 'text',
  choice: 'one of a list',
}

const isWords = ({ kind }: ValueType): boolean => kind === 'text' || kind === 'choice'

function typeOf(node: Expression, variables: TypeOfVariable): ValueType {
  const all = (kind: VariableKind, ...operands: Expression[]): ValueType => {
    for (const operand of operands) expect(operand, { kind }, variables)
    return { kind }
  }
  switch (node.is) {
    case 'value':
      return { kind: typeof node.value === 'string' ? 'text' : (typeof node.value as 'boolean' | 'number') }
    case 'variable': {
      const type = variables(node.name)
      if (typeof type === 'string') throw new Mistaken(node, type)
      return type
    }
    case 'not':
      return all('boolean', node.operand)
    case 'negative':
      return all('number', node.operand)
  }
  const { operator, left, right } = node
  if (operator === 'and' || operator === 'or') return all('boolean', left, right)
  if (operator !== '==' && operator !== '!=') {
    const number = all('number', left, right)
    return /[<>]/.test(operator) ? { kind: 'boolean' } : number
  }
  const [first, second] = left.is === 'value' ? [right, left] : [left, right]
  const type = typeOf(first, variables)
  expect(second, isWords(type) && second.is !== 'value' ? { kind: 'text' } : type, variables)
  return { kind: 'boolean' }
}

function expect(node: Expression, wanted: ValueType, variables: TypeOfVariable): void {
  const found = typeOf(node, variables)
  const subject =
    node.is === 'variable' ? `“${node.name}”` : node.is === 'value' ? literalOf(node.value) : 'This'
  if (wanted.kind === 'choice') {
    const { choices = [] } = wanted
    const possible = node.is === 'value' ? [node.value] : found.choices
    if (!possible?.every((value) => choices.includes(value as string)))
      throw new Mistaken(node, `${subject} is not one of ${choices.map(literalOf).join(', ')}.`)
  } else if (found.kind !== wanted.kind && !(isWords(found) && isWords(wanted)))
    throw new Mistaken(
      node,
      `${subject} is ${kindNames[found.kind]}, where ${kindNames[wanted.kind]} is needed.`,
    )
}

/** The first reason why an expression does not give a value of the wanted type. */
export function typeMistake(
  node: Expression,
  wanted: ValueType,
  variables: TypeOfVariable,
): Mistake | undefined {
  return Mistaken.caught(() => void expect(node, wanted, variables))
}
