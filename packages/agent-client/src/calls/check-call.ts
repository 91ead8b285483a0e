import type { JsonObject, ToolDefinition } from '@inkwarden/protocol/run'
import { isObject } from '../json.js'
import type { ProposedCall } from '../model.js'
import { conform } from './conform.js'
import { endOfBrackets, parseLoosely } from './loose-json.js'

export type CallProblem = { code: 'cut_off' } | { code: 'unknown_tool' | 'malformed_call'; text: string }

/** `name` and `arguments` are always fit to store and to replay, even when the call must not run. */
export interface CheckedCall {
  name: string
  arguments: JsonObject
  problem?: CallProblem
}

/** Removes what chat templates leave around a name. There is no fuzzy matching: a guess could write. */
function cleanName(name: string): string {
  return name.replace(/^\s*functions\.|(<\||\[ARGS\])[^]*/g, '').trim()
}

export function listNames(tools: readonly ToolDefinition[]): string {
  return tools.length > 0
    ? `The tools are: ${tools.map((tool) => tool.name).join(', ')}.`
    : 'There are no tools.'
}

function readArguments(given: ProposedCall['arguments']): unknown {
  if (typeof given !== 'string') return given
  const read = given.trim() === '' ? {} : parseLoosely(given)
  return typeof read === 'string' ? parseLoosely(read) : (read ?? (read === null ? {} : undefined))
}

/** Servers mislabel a reply that ran out of room, so arguments that simply stop count as cut off too. */
function stopsShort(given: ProposedCall['arguments']): boolean {
  return (
    typeof given === 'string' &&
    /^\s*\{/.test(given) &&
    !given.trimEnd().endsWith('}') &&
    !endOfBrackets(given, 0)
  )
}

/** `cutOff`: the reply ran out of room in this call. It is refused even if it parses, as servers close brackets. */
export function checkCall(call: ProposedCall, tools: readonly ToolDefinition[], cutOff = false): CheckedCall {
  const cleaned = cleanName(call.name)
  const tool = tools.find(({ name }) => name === call.name) ?? tools.find(({ name }) => name === cleaned)
  const name = tool?.name ?? (cleaned.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed')
  const refuse = (problem: CallProblem, kept: JsonObject = {}): CheckedCall => ({
    name,
    arguments: kept,
    problem,
  })

  if (cutOff || stopsShort(call.arguments)) return refuse({ code: 'cut_off' })
  if (!tool)
    return refuse({ code: 'unknown_tool', text: `There is no tool named ${name}. ${listNames(tools)}` })
  const read = readArguments(call.arguments)
  if (!isObject(read)) {
    const text =
      'The arguments were not a valid JSON object. Check the quotes and commas, and make the call again.'
    return refuse({ code: 'malformed_call', text })
  }
  const { value, problems } = conform(read, tool.parameters)
  if (problems.length === 0) return { name, arguments: value as JsonObject }
  const text = `Not run: ${problems.slice(0, 5).join('; ')}. Correct the call and make it again.`
  return refuse({ code: 'malformed_call', text }, read)
}
