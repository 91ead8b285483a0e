import type { Variable } from '@inkwarden/protocol'
import { literalOf, type VariableKind } from '@inkwarden/protocol/rules'

export const kindLabels: Record<VariableKind, string> = {
  boolean: 'True or false',
  number: 'Number',
  text: 'Text',
  choice: 'One of a list',
}

/** An expression that the variable could be set to. */
export function exampleFor({ name, kind, choices }: Variable): string {
  return { boolean: 'true', number: `${name} + 1`, text: '"words"', choice: literalOf(choices?.[0] ?? '') }[
    kind
  ]
}
