import type { Card } from '../cards.js'
import type { Command } from '../commands.js'
import type { RecordOf, Story } from '../records/index.js'

export type Asset = RecordOf<'asset'>
export type AssetKind = Asset['kind']

interface AssetRule {
  noun: string
  bytes: number
  /** For a file chooser. */
  accept: string
  formats: string
}

export const assetRules: Record<AssetKind, AssetRule> = {
  image: {
    noun: 'picture',
    bytes: 10_000_000,
    accept: 'image/png,image/apng,image/jpeg,image/gif,image/webp,image/avif',
    formats: 'PNG, JPEG, WebP, AVIF or GIF',
  },
  sound: {
    noun: 'sound',
    bytes: 20_000_000,
    accept: '.mp3,.ogg,.oga,.opus,.wav,.flac,.m4a,.aac,.webm',
    formats: 'MP3, Ogg, WAV, FLAC, M4A or WebM',
  },
}

const isUsed = (story: Story, { id }: Asset): boolean => story.dependants(id).length > 0

/**
 * The assets that nobody keeps and nothing refers to, not even from the trash. They stay for undo until the trash is
 * emptied.
 */
export function unusedAssets(story: Story): Asset[] {
  return story.all('asset').filter((asset) => {
    const stored = story.records.get(asset.id) as Asset
    return !stored.library && !stored.madeFor && !isUsed(story, asset)
  })
}

/** What there is to choose from, by name: the library, and whatever is in use. */
export function libraryOf(story: Story, kind?: AssetKind): Asset[] {
  return story
    .all('asset')
    .filter((asset) => (!kind || asset.kind === kind) && (asset.library || isUsed(story, asset)))
    .sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }))
}

/** The pictures that were generated for a note and not discarded, newest first. */
export function triesFor(story: Story, noteId: string): Asset[] {
  return story
    .referringTo(noteId, 'asset', 'madeFor')
    .sort((a, b) => (b.madeAt ?? '').localeCompare(a.madeAt ?? ''))
}

/** Stops keeping an asset. Once nothing uses it, emptying the trash frees its storage. */
export function discardAsset(id: string): Command {
  return { type: 'record.update', record: id, fields: { library: null, madeFor: null } }
}

export interface AddedAsset {
  asset: string
  card: Card
}

/** The body of an upload is the file itself, as `application/octet-stream`. */
export interface AssetRoutes {
  /** Makes a picture the note's image. */
  'PUT /api/projects/:project/notes/:note/image': { query: { name: string }; reply: Card }
  /** Adds a picture or a sound to the library. With `kind`, the other is refused. */
  'POST /api/projects/:project/assets': { query: { name: string; kind?: AssetKind }; reply: AddedAsset }
  /** Answers with the file itself, or one range of it. */
  'GET /api/projects/:project/assets/:asset': { reply: void }
}
