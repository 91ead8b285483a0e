import { importLimits } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { FileEntry } from '@zip.js/zip.js'
import { damaged, megabytes, tooLarge } from './refusals.js'

const library = () => import('@zip.js/zip.js/lib/zip-core-native.js')

/** Prose and Word's markup shrink to a twentieth at best. */
const bomb = { bytes: 10 * 2 ** 20, ratio: 200 }

/** How much more may be unpacked. Zips inside a zip share one. */
export interface Allowance {
  bytes: number
}

/**
 * A zip file, read in memory. A file is measured by its declared size before it is unpacked, and the library stops
 * at the first byte beyond that size.
 */
export class Zip {
  private constructor(
    readonly name: string,
    private readonly entries: ReadonlyMap<string, FileEntry>,
    readonly allowance: Allowance,
  ) {}

  static async open(
    name: string,
    bytes: Uint8Array,
    allowance: Allowance = { bytes: importLimits.unpacked },
  ): Promise<Zip> {
    const { Uint8ArrayReader, ZipReader } = await library()
    const reader = new ZipReader(new Uint8ArrayReader(bytes), { useWebWorkers: false, checkCrc32: true })
    const entries = new Map<string, FileEntry>()
    let count = 0
    try {
      for await (const entry of reader.getEntriesGenerator()) {
        if (++count > importLimits.files) throw tooLarge(`${name} holds over ${importLimits.files} files.`)
        if (!entry.directory) entries.set(entry.filename.replaceAll('\\', '/').replace(/^\.\//, ''), entry)
      }
    } catch (cause) {
      throw cause instanceof InkwardenError ? cause : damaged(name, 'its list of files cannot be read', cause)
    }
    if ([...entries.values()].some(({ encrypted }) => encrypted)) {
      throw new InkwardenError('bad_file', `${name} is protected by a password.`, {
        remedy: 'Unpack it, and import what is inside.',
      })
    }
    return new Zip(name, entries, allowance)
  }

  get paths(): string[] {
    return [...this.entries.keys()]
  }

  has(path: string): boolean {
    return this.entries.has(path)
  }

  sizeOf(path: string): number {
    return this.entries.get(path)?.uncompressedSize ?? 0
  }

  isLink(path: string): boolean {
    return ((this.entries.get(path)?.unixMode ?? 0) & 0o170000) === 0o120000
  }

  async read(path: string): Promise<Uint8Array> {
    const entry = this.entries.get(path)
    if (!entry) throw damaged(this.name, `${path} is missing from it`)
    if (entry.uncompressedSize > importLimits.part)
      throw tooLarge(`${path} in ${this.name} unpacks to more than ${megabytes(importLimits.part)}.`)
    if (entry.uncompressedSize > Math.max(bomb.bytes, entry.compressedSize * bomb.ratio))
      throw tooLarge(
        `${path} in ${this.name} unpacks to over ${bomb.ratio} times its size, as no real file does.`,
      )
    if ((this.allowance.bytes -= entry.uncompressedSize) < 0)
      throw tooLarge(`${this.name} unpacks to more than ${megabytes(importLimits.unpacked)}.`)
    const { Uint8ArrayWriter } = await library()
    try {
      return await entry.getData(new Uint8ArrayWriter())
    } catch (cause) {
      throw damaged(this.name, `${path} cannot be unpacked`, cause)
    }
  }
}

export interface Packed {
  path: string
  content: string | Uint8Array
  /** Not compressed. */
  stored?: boolean
}

/** The files keep their order, and have no extra fields: an EPUB's first must not. */
export async function writeZip(files: Iterable<Packed>): Promise<Uint8Array> {
  const { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } = await library()
  const options = { useWebWorkers: false, extendedTimestamp: false, dataDescriptor: false }
  const writer = new ZipWriter(new Uint8ArrayWriter(), options)
  for (const { path, content, stored } of files) {
    const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content
    await writer.add(path, new Uint8ArrayReader(bytes), stored ? { level: 0 } : {})
  }
  return writer.close()
}
