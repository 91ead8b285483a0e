import { limits } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type * as Y from 'yjs'

/** What a note costs to hold. Formatting and the traces of deleted text count, which a count of words would miss. */
export interface TextSize {
  bytes: number
  pieces: number
}

export function piecesIn({ store }: Y.Doc): number {
  let pieces = 0
  for (const structs of store.clients.values()) pieces += structs.length
  return pieces
}

export const fits = ({ bytes, pieces }: TextSize): boolean =>
  bytes <= limits.noteBytes && pieces <= limits.notePieces

export function noteTooLarge(): InkwardenError {
  const most = `${limits.noteBytes / 2 ** 20} MiB of text, in ${limits.notePieces.toLocaleString('en')} pieces`
  return new InkwardenError('too_large', `One note holds at most ${most}.`, {
    remedy: 'Divide it into chapters or scenes.',
  })
}
