import { limits } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'

const [quote, backslash, comma, openList, closeList, openObject, closeObject] = Buffer.from('"\\,[]{}')

/**
 * Counts the values in UTF-8 JSON before it is parsed, and refuses too many or too deep. A limit on bytes is not
 * enough: `{},` is three bytes, and hundreds once it has been parsed and found wrong.
 */
export function checkJsonSize(json: Uint8Array): number {
  let values = 1
  let depth = 0
  let inString = false
  for (let at = 0; at < json.length; at++) {
    const byte = json[at]
    if (byte === quote) inString = !inString
    else if (inString) at += byte === backslash ? 1 : 0
    else if (byte === closeList || byte === closeObject) depth--
    else if (byte === comma || byte === openList || byte === openObject) {
      if (byte !== comma && ++depth > limits.jsonDepth)
        throw new InkwardenError('too_large', `The JSON is nested more than ${limits.jsonDepth} deep.`)
      if (++values > limits.jsonValues)
        throw new InkwardenError(
          'too_large',
          `The JSON holds more than ${limits.jsonValues.toLocaleString('en')} values.`,
        )
    }
  }
  return values
}
