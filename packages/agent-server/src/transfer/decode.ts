import { importLimits } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import iconv from 'iconv-lite'
import { chardet } from 'jschardet'
import { isUtf8 } from 'node:buffer'
import { tooLarge } from './refusals.js'

/** Accents as keyboards type them, not as macOS may store them. Normalising all of it would also change some kanji. */
export const composed = (text: string): string =>
  text === text.normalize()
    ? text
    : text.replace(/\p{L}\p{M}{1,4}|[\u1100-\u11ff]+/gu, (letter) => letter.normalize())

/** A file's text, with `\n` for every kind of line end and without other control characters. */
export function decodeText(name: string, file: Uint8Array): string {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.length)
  let text
  try {
    // iconv-lite drops a byte order mark unasked, so it has no name for "UTF-8 with one".
    text = iconv.decode(
      bytes,
      String(chardet.detect(bytes, { maxBytes: importLimits.text }).encoding).replace('-SIG', ''),
    )
  } catch (cause) {
    throw new InkwardenError('bad_file', `${name} is not text in an encoding that can be read.`, {
      cause,
    })
  }
  // One foreign byte makes the detector give up on UTF-8, and every curly quote and dash would then read like this.
  if (/â[\x80€]/.test(text) && !isUtf8(bytes)) {
    const line = bytes.toString().split('\ufffd', 1)[0]!.split('\n').length
    throw new InkwardenError('bad_file', `${name} is UTF-8, but line ${line} is in another encoding.`)
  }
  text = composed(text)
    .replace(/\r\n?|[\v\x85\u2028]/g, '\n')
    .replace(/[\f\u2029]/g, '\n\n')
    .replace(/[^\P{Cc}\n\t]|\ufeff/gu, '')
    .replace(/\p{Cs}/gu, '\ufffd')
  if (text.split('\n', importLimits.lines + 1).length > importLimits.lines) {
    throw tooLarge(`${name} has over ${importLimits.lines} lines.`)
  }
  return text
}
