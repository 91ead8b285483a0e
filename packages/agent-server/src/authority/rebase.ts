import { isDeepStrictEqual } from 'node:util'
import { mergeWords } from '../text/index.js'

type Fields = Record<string, unknown>

const isText = (value: unknown): value is string | null | undefined => typeof (value ?? '') === 'string'
const isNamed = (value: unknown): value is Fields | null | undefined =>
  typeof (value ?? {}) === 'object' && !Array.isArray(value)
const entriesOf = (named: Fields | null | undefined): Map<string, unknown> =>
  new Map(Object.entries(named ?? {}))

function merged(was: unknown, mine: unknown, theirs: unknown): unknown {
  if (isDeepStrictEqual(was ?? '', theirs ?? '')) return mine
  if (isText(was) && isText(mine) && isText(theirs))
    return mergeWords(was ?? '', mine ?? '', theirs ?? '') || (mine && '')
  if (!isNamed(was) || !isNamed(mine) || !isNamed(theirs)) return mine
  const [before, my, their] = [entriesOf(was), entriesOf(mine), entriesOf(theirs)]
  const entries = [...new Set([...my.keys(), ...their.keys()])].flatMap((name) => {
    if (my.has(name) && their.has(name))
      return [[name, merged(before.get(name), my.get(name), their.get(name))]]
    // One side alone has it. If the other removed it, it stays only for having been written in since.
    const value = my.get(name) ?? their.get(name)
    return value === before.get(name) ? [] : [[name, value]]
  })
  return Object.fromEntries(entries)
}

/** An update's fields, with what others have written since in those that `was` names. The result needs checking again. */
export function rebased(stored: object, { fields, was = {} }: { fields: Fields; was?: Fields }): Fields {
  const [before, now] = [entriesOf(was), entriesOf(stored as Fields)]
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [
      name,
      before.has(name) && value !== undefined ? merged(before.get(name), value, now.get(name)) : value,
    ]),
  )
}
