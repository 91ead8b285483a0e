import { limits } from '../limits.js'
import type { Arithmetic, Expression, Value } from './expression.js'

const arithmetic: Record<Arithmetic, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => b && Math.trunc(a / b),
  '%': (a, b) => b && a % b,
}

/** The limit is such that a sum of two numbers fits in the 32 bits that ink's engines have. `|| 0` drops a minus zero. */
const bounded = (number: number): number =>
  Math.max(-limits.variableNumber, Math.min(limits.variableNumber, number)) || 0

/**
 * The value of an expression that has no type mistake. It cannot fail: a result stops at the limit of a number,
 * division rounds towards zero, and dividing by zero gives zero.
 */
export function evaluate(node: Expression, valueOf: (name: string) => Value): Value {
  switch (node.is) {
    case 'value':
      return node.value
    case 'variable':
      return valueOf(node.name)
    case 'not':
      return !evaluate(node.operand, valueOf)
    case 'negative':
      return bounded(-evaluate(node.operand, valueOf))
  }
  const [left, right] = [evaluate(node.left, valueOf), evaluate(node.right, valueOf)]
  switch (node.operator) {
    case 'and':
      return left && right
    case 'or':
      return left || right
    case '==':
      return left === right
    case '!=':
      return left !== right
    case '<':
      return left < right
    case '<=':
      return left <= right
    case '>':
      return left > right
    case '>=':
      return left >= right
    default:
      return bounded(arithmetic[node.operator](left as number, right as number))
  }
}
