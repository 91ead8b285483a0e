import { parseJson } from '../json.js'

/** A quoted string. Its closing quote is optional, so that one pass also consumes a string that was cut off. */
const quoted = /"[^"\\]*(?:\\[^][^"\\]*)*"?|'[^'\\]*(?:\\[^][^'\\]*)*'?/.source
const looseToken = new RegExp(`${quoted}|([A-Za-z_]\\w*)(\\s*[:=])?|,(?=\\s*[\\]}])`, 'g')
const pythonWords = new Map([
  ['True', 'true'],
  ['False', 'false'],
  ['None', 'null'],
])

function asJsonString(literal: string): string {
  if (literal.length < 2 || literal.at(-1) !== literal[0]) return literal
  const inner = literal.slice(1, -1).replace(/\\[^]|["\n\r\t]/g, (piece) => {
    if (piece === "\\'") return "'"
    return piece.length === 2 ? piece : JSON.stringify(piece).slice(1, -1)
  })
  return `"${inner}"`
}

/**
 * Reads JSON, forgiving only what has one meaning: single quotes, raw line breaks in a string, bare keys,
 * trailing commas and Python's spellings. It never supplies a missing quote or bracket, as general repair
 * libraries do, because that would turn half a sentence into a valid edit.
 */
export function parseLoosely(text: string): unknown {
  const exact = parseJson(text)
  if (exact !== undefined) return exact
  return parseJson(
    text.replace(looseToken, (token, word?: string, colon?: string) => {
      if (word) return colon ? `"${word}":` : (pythonWords.get(word) ?? word)
      return token === ',' ? '' : asJsonString(token)
    }),
  )
}

/** The position after the bracket that closes the one at `start`, or undefined if none does. */
export function endOfBrackets(text: string, start: number): number | undefined {
  const tokens = new RegExp(`${quoted}|([[{(])|([\\]})])`, 'g')
  tokens.lastIndex = start
  let depth = 0
  for (let token; (token = tokens.exec(text));) {
    if (token[1]) depth++
    else if (token[2] && --depth === 0) return tokens.lastIndex
  }
  return undefined
}
