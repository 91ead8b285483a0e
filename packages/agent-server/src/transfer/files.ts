import { InkwardenError } from '@inkwarden/protocol/run'
import iconv from 'iconv-lite'
import { chardet } from 'jschardet'
import { isUtf8 } from 'node:buffer'
import { readFileSync, statSync, type Stats } from 'node:fs'
import { basename } from 'node:path'

export const importLimits = { bytes: 20 * 2 ** 20, lines: 500_000, notes: 10_000 } as const

const wholeFile = { maxBytes: importLimits.bytes }

export function tooLarge(what: string): InkwardenError {
  return new InkwardenError('too_large', what, { remedy: 'Split it, and import each part as a project.' })
}

export function checkSize(name: string, bytes: number): void {
  if (bytes > importLimits.bytes)
    throw tooLarge(`${name} has more than ${importLimits.bytes / 2 ** 20} MB of text.`)
}

/** Gives a failure of the file system its cause in plain words. */
export function onDisk<T>(path: string, read: (path: string) => T): T {
  try {
    return read(path)
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException
    const why = code === 'ENOENT' || code === 'ENOTDIR' ? 'there is no such file or folder' : message
    throw new InkwardenError('bad_file', `Cannot read ${path}: ${why}.`, { remedy: 'Check the path.', cause })
  }
}

export const statOf = (path: string): Stats => onDisk(path, (each) => statSync(each))

/** A file's text, with `\n` for every kind of line end and without other control characters. */
export function readText(path: string): string {
  const bytes = onDisk(path, (each) => readFileSync(each))
  let text
  try {
    // iconv-lite drops a byte order mark unasked, so it has no name for "UTF-8 with one".
    text = iconv.decode(bytes, String(chardet.detect(bytes, wholeFile).encoding).replace('-SIG', ''))
  } catch (cause) {
    throw new InkwardenError('bad_file', `${basename(path)} is not text in an encoding that can be read.`, {
      cause,
    })
  }
  // One foreign byte makes the detector give up on UTF-8, and every curly quote and dash would then read like this.
  if (/â[\x80€]/.test(text) && !isUtf8(bytes)) {
    const line = bytes.toString().split('\ufffd', 1)[0]!.split('\n').length
    throw new InkwardenError(
      'bad_file',
      `${basename(path)} is UTF-8, but line ${line} is in another encoding.`,
    )
  }
  text = text
    .replace(/\r\n?|[\v\x85\u2028]/g, '\n')
    .replace(/[\f\u2029]/g, '\n\n')
    .replace(/[^\P{Cc}\n\t]|\ufeff/gu, '')
    .replace(/\p{Cs}/gu, '\ufffd')
  if (text.split('\n', importLimits.lines + 1).length > importLimits.lines) {
    throw tooLarge(`${basename(path)} has over ${importLimits.lines} lines.`)
  }
  return text
}
