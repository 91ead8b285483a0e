import type { Card } from '../cards.js'
import type { RecordOf, Story } from '../records/index.js'

export const pictureBytes = 10_000_000
/** Formats that browsers draw and that hold no script, which rules out SVG. */
export const pictureTypes = ['image/png', 'image/apng', 'image/jpeg', 'image/gif', 'image/webp', 'image/avif']

/** The assets that nothing refers to, not even from the trash. They stay for undo until the trash is emptied. */
export function unusedAssets(story: Story): RecordOf<'asset'>[] {
  return story.all('asset').filter(({ id }) => story.dependants(id).length === 0)
}

export interface AssetRoutes {
  /** Makes a picture the note's image. The body is the file itself, as `application/octet-stream`. */
  'PUT /api/projects/:project/notes/:note/image': { query: { name: string }; reply: Card }
  /** Answers with the file itself. */
  'GET /api/projects/:project/assets/:asset': { reply: void }
}
