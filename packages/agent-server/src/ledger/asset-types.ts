import { assetRules, type AssetKind } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'

export const assetKinds = Object.keys(assetRules) as AssetKind[]

/** Formats that browsers draw or play and that hold no script, which rules out SVG: as detected, and as served. */
const served = new Map([
  ...['png', 'apng', 'jpeg', 'gif', 'webp', 'avif'].map(
    (name) => [`image/${name}`, `image/${name}`] as const,
  ),
  ...['mpeg', 'ogg', 'wav', 'flac', 'aac', 'mp4'].map((name) => [`audio/${name}`, `audio/${name}`] as const),
  ['audio/ogg; codecs=opus', 'audio/ogg'],
  ['audio/x-m4a', 'audio/mp4'],
  // Recorders put sound alone in these containers, whose first bytes do not say so.
  ['video/mp4', 'audio/mp4'],
  ['video/webm', 'audio/webm'],
])

/** The most bytes that a file of any of these kinds may have. */
export function mostBytes(kinds: readonly AssetKind[]): number {
  return Math.max(...kinds.map((kind) => assetRules[kind].bytes))
}

export function assetTooLarge(kinds: readonly AssetKind[]): InkwardenError {
  const rules = kinds.map((kind) => assetRules[kind])
  const message = rules.map(({ noun, bytes }) => `A ${noun} can be at most ${bytes / 1e6} MB.`).join(' ')
  const smaller = kinds.map((kind) => (kind === 'image' ? 'a JPEG' : 'an MP3')).join(' or ')
  return new InkwardenError('too_large', message, { remedy: `Save it at a smaller size, or as ${smaller}.` })
}

/** What a file is, by its content and never by a name or a header. Refuses any other kind, and one that is too large. */
export async function identify(
  data: Uint8Array,
  kinds: readonly AssetKind[] = assetKinds,
): Promise<{ kind: AssetKind; mediaType: string }> {
  const { fileTypeFromBuffer } = await import('file-type')
  const mediaType = served.get((await fileTypeFromBuffer(data).catch(() => undefined))?.mime ?? '')
  const kind = mediaType?.startsWith('image/') ? 'image' : 'sound'
  if (!mediaType || !kinds.includes(kind)) {
    const rules = kinds.map((each) => assetRules[each])
    const nouns = rules.map(({ noun }) => `a ${noun}`).join(' or ')
    throw new InkwardenError('bad_file', `That file is not ${nouns} that can be used here.`, {
      remedy: rules.map(({ noun, formats }) => `A ${noun} can be ${formats}.`).join(' '),
    })
  }
  if (data.length > assetRules[kind].bytes) throw assetTooLarge([kind])
  return { kind, mediaType }
}
