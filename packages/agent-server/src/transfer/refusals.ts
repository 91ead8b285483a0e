import { importLimits } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'

export const megabytes = (bytes: number): string => `${bytes / 2 ** 20} MB`

export function tooLarge(what: string): InkwardenError {
  return new InkwardenError('too_large', what, { remedy: 'Split it, and import each part as a project.' })
}

export function checkTextSize(name: string, bytes: number): void {
  if (bytes > importLimits.text)
    throw tooLarge(`${name} has more than ${megabytes(importLimits.text)} of text.`)
}

export function checkUploadSize(name: string, bytes: number): void {
  if (bytes > importLimits.upload) throw tooLarge(`${name} is larger than ${megabytes(importLimits.upload)}.`)
}

export function damaged(name: string, why: string, cause?: unknown): InkwardenError {
  return new InkwardenError('bad_file', `${name} is damaged: ${why}.`, {
    remedy: 'Save or download it again, and import the new copy.',
    cause,
  })
}

export function unsupported(
  name: string,
  what: string,
  remedy = 'Save it as .docx, and import that.',
): Error {
  return new InkwardenError('bad_file', `${name} is ${what}, which cannot be imported.`, { remedy })
}

export const isEmpty = (name: string): InkwardenError =>
  new InkwardenError('bad_file', `${name} is empty.`, { remedy: 'Choose another file.' })

/** Refuses the formats that are neither text nor a zip, by their first bytes if those tell, or else by their names. */
export function refuseOtherFormats(name: string, bytes: Uint8Array): void {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  const opening = file.toString('latin1', 0, 8)
  if (opening.startsWith('\xd0\xcf\x11\xe0')) {
    // Word wraps a .docx that has a password in the container of its old format.
    if (!file.includes('EncryptedPackage', 0, 'utf16le')) throw unsupported(name, 'in Word’s old .doc format')
    throw new InkwardenError('bad_file', `${name} is protected by a password.`, {
      remedy: 'Save a copy without the password, and import that.',
    })
  }
  if (opening.startsWith('%PDF-'))
    throw unsupported(name, 'a PDF', 'Import the document that it was made from, as .docx or text.')
  if (opening.startsWith('{\\rtf')) throw unsupported(name, 'in Rich Text Format')
  const [, extension] = /\.(doc|odt|rtf|pages|pdf|epub|mobi|scrivx?|html?)$/i.exec(name) ?? []
  if (extension && !isZip(bytes)) throw unsupported(name, `a .${extension.toLowerCase()} file`)
  if (/\.(?:docx|zip)$/i.test(name) && !isZip(bytes))
    throw bytes.length === 0 ? isEmpty(name) : damaged(name, 'it does not begin as such a file does')
}

export const isZip = ([p, k, kind]: Uint8Array): boolean =>
  p === 0x50 && k === 0x4b && (kind === 3 || kind === 5)
