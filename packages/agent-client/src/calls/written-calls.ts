/**
 * When a server's parser does not recognise a call, the call arrives as text, in whichever notation the model was
 * trained on. Prose can quote such text too. So a marked call counts only at the start or the end of a reply and
 * outside code, and unmarked JSON only when it is the whole reply and is a valid call of an offered tool.
 */
import type { ToolDefinition } from '@inkwarden/protocol/run'
import { isObject } from '../json.js'
import type { ProposedCall } from '../model.js'
import { checkCall } from './check-call.js'
import { endOfBrackets, parseLoosely } from './loose-json.js'

/** What opens a call in the notations that mark one. */
export const callMarkers = [
  '<tool_call>',
  '<tools>',
  '<function=',
  '<|tool_call_start|>',
  '<|python_tag|>',
  '<|start|>',
  '<|channel|>',
  '[TOOL_REQUEST]',
  '[TOOL_CALLS]',
  'commentary to=',
]

/** All that may stand before, between and after calls. */
const filler =
  /(?:[\s;,]|```(?:json)?|<\/?(?:tool_call|tools)>|<\|start\|>assistant|<\|\w+\|>|\[(?:END_)?TOOL_(?:REQUEST|CALLS)\])*/y

interface Reading {
  calls: ProposedCall[]
  end: number
}

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position
  return pattern.exec(text)
}

function fromObject(value: unknown): ProposedCall | undefined {
  const call = isObject(value) && isObject(value.function) ? value.function : value
  if (!isObject(call) || typeof call.name !== 'string') return undefined
  const {
    name,
    type: _type,
    id: _id,
    arguments: given = call.parameters,
    parameters: _parameters,
    ...rest
  } = call
  // An object with a name and other fields is data, or a tool's definition.
  if (Object.keys(rest).length > 0) return undefined
  return { name, arguments: isObject(given) || typeof given === 'string' ? given : {} }
}

/** `{"name": "wx", "arguments": {…}}`, or a list of them. */
function readJson(text: string, start: number): Reading | undefined {
  const end = matchAt(/\{|\[\s*\{/y, text, start) && endOfBrackets(text, start)
  if (!end) return undefined
  const calls = [parseLoosely(text.slice(start, end))].flat().map(fromObject)
  return calls.every((call) => call !== undefined) ? { calls, end } : undefined
}

/** A name and then JSON: `commentary to=functions.wx json{…}`, `wx[ARGS]{…}` or `<function=wx>{…}</function>`. */
function readNamedJson(text: string, start: number): Reading | undefined {
  const head = matchAt(
    /(?:commentary to=([\w.-]+)(?:\s|json|<\|\w+\|>)*|([\w.-]+)\[ARGS\]|<function=([\w.-]+)>\s*)(?=\{)/y,
    text,
    start,
  )
  const from = start + (head?.[0].length ?? 0)
  const end = head && endOfBrackets(text, from)
  if (!end) return undefined
  const closer = matchAt(/\s*<\/function>/y, text, end)?.[0] ?? ''
  const name = head[1] ?? head[2] ?? head[3] ?? ''
  return { calls: [{ name, arguments: text.slice(from, end) }], end: end + closer.length }
}

/** `<function=wx><parameter=city>Oslo</parameter></function>`. Values are unescaped text; the schema types them. */
function readTags(text: string, start: number): Reading | undefined {
  const head = matchAt(/<function=([\w.-]+)>\s*/y, text, start)
  if (!head) return undefined
  const fields: [string, string][] = []
  const parameter = /<parameter=([^>]+)>\n?([^]*?)\n?<\/parameter>\s*(?=<parameter=|<\/function>)/y
  let end = start + head[0].length
  for (let field; (field = matchAt(parameter, text, end)); end += field[0].length) {
    fields.push([field[1] ?? '', field[2] ?? ''])
  }
  if (!text.startsWith('</function>', end)) return undefined
  return {
    calls: [{ name: head[1] ?? '', arguments: Object.fromEntries(fields) }],
    end: end + '</function>'.length,
  }
}

/** `[wx(city='Oslo'), …]`. It is read as data and never evaluated. */
function readPython(text: string, start: number): Reading | undefined {
  if (text[start] !== '[') return undefined
  const calls: ProposedCall[] = []
  let position = start + 1
  for (let head; (head = matchAt(/[\s,]*([\w.-]+)\(/y, text, position));) {
    const from = position + head[0].length
    const end = endOfBrackets(text, from - 1)
    if (!end) return undefined
    calls.push({ name: head[1] ?? '', arguments: `{${text.slice(from, end - 1)}}` })
    position = end
  }
  const closer = matchAt(/\s*\]/y, text, position)
  return closer && calls.length > 0 ? { calls, end: position + closer[0].length } : undefined
}

function readCalls(text: string, start: number): Reading {
  const calls: ProposedCall[] = []
  for (let end = start; ;) {
    end += matchAt(filler, text, end)?.[0].length ?? 0
    const next =
      readJson(text, end) ?? readNamedJson(text, end) ?? readTags(text, end) ?? readPython(text, end)
    if (!next) return { calls, end }
    calls.push(...next.calls)
    end = next.end
  }
}

/** Whether what follows `before` stands in code or in quotation marks. */
export function isQuoted(before: string): boolean {
  return /[`"'“‘]/.test(before.slice(-1)) || before.split('```').length % 2 === 0
}

/** The position of the first of these strings in the text, or -1. */
export function firstOf(markers: readonly string[], text: string): number {
  const found = markers.map((marker) => text.indexOf(marker)).filter((position) => position >= 0)
  return found.length > 0 ? Math.min(...found) : -1
}

/**
 * The calls written in a reply and the prose that remains, or undefined if it is all prose.
 * A reply that opens as a call but cannot be read gives no calls and no prose.
 */
export function writtenCalls(
  text: string,
  tools: readonly ToolDefinition[],
): { text: string; calls: ProposedCall[] } | undefined {
  const isValid = ({ calls, end }: Reading): boolean =>
    end === text.length && calls.length > 0 && calls.every((call) => !checkCall(call, tools).problem)
  const whole = readCalls(text, 0)
  if (isValid(whole)) return { text: '', calls: whole.calls }

  const marked = firstOf(callMarkers, text)
  const start = marked >= 0 ? marked : text.search(/^\[[\w.-]+\(/m)
  const before = text.slice(0, start)
  if (start < 0 || isQuoted(before)) return undefined
  const reading = readCalls(text, start)
  const counts =
    marked < 0
      ? isValid(reading)
      : before.trim() === '' || (reading.end === text.length && reading.calls.length > 0)
  // A turn's calls belong together, so those before an unreadable one do not run without it.
  const calls = matchAt(/[\w<.-]*[{[=]/y, text, reading.end) ? [] : reading.calls
  return counts ? { text: before.trim(), calls } : undefined
}
