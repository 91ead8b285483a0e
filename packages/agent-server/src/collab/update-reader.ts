import { limits } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import * as decoding from 'lib0/decoding'
import * as Y from 'yjs'
import { checkJsonSize } from '../story/json-size.js'

/** lib0's tag for a string, which costs no more in memory than on the wire. */
const stringTag = 119
/** An attribute that is no string is a few ids and a name. */
const mostAttributeBytes = 4_096

/** By Yjs's numbers: collected, deleted, string, format, type, attribute and gap. The rest are JSON, bytes and embeds. */
const contents = new Set([0, 1, 4, 6, 7, 8, 10])

/** Counts as it reads, and so gives up before an update of millions of tiny items has filled the memory. */
class CountingDecoder extends Y.UpdateDecoderV1 {
  #pieces = 0
  #deletions = 0

  #count(pieces: number): void {
    if ((this.#pieces += pieces) > limits.updatePieces || this.#deletions > limits.notePieces)
      throw new InkwardenError('too_large', 'That is more text than a note takes at once.')
  }

  override readInfo(): number {
    this.#count(1)
    const info = super.readInfo()
    if (!contents.has(info & 0b11111)) throw new RangeError('Unknown content')
    return info
  }

  override readDsLen(): number {
    this.#deletions++
    this.#count(0)
    return super.readDsLen()
  }

  override readJSON(): unknown {
    const json = decoding.readVarUint8Array(this.restDecoder)
    this.#count(checkJsonSize(json) / 8)
    return JSON.parse(new TextDecoder().decode(json))
  }

  override readAny(): unknown {
    const rest = this.restDecoder
    if (decoding.peekUint8(rest) === stringTag) {
      this.#count(0.25)
      return super.readAny()
    }
    const bounded = decoding.createDecoder(rest.arr.subarray(rest.pos, rest.pos + mostAttributeBytes))
    const value: unknown = decoding.readAny(bounded)
    rest.pos += bounded.pos
    this.#count(Math.min(bounded.pos, mostAttributeBytes) / 32)
    return value
  }
}

/** Throws unless the bytes are a Yjs update, within the limits, of the kinds of content that a note is made of. */
export function checkUpdate(update: Uint8Array): void {
  Y.decodeUpdateV2(update, CountingDecoder)
}
