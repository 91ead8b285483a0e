import { storyAsOf } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { z } from 'zod'
import { releaseNamed } from '../authority/horizon.js'
import type { Reading } from '../authority/reading.js'
import type { Tool } from './tool.js'

const AsOf = z.object({ as_of: z.string().max(500).describe('Release').optional() })

/** Every tool that reads takes `as_of`. The toolbox acts on it, so the tool itself need not. */
export function withAsOf(tool: Tool): Tool {
  return 'read' in tool ? { ...tool, input: tool.input.safeExtend(AsOf.shape) } : tool
}

/** A chat's own horizon. A call can bring it earlier, and any other name leaves it where it is. */
function withinChat(whole: Reading, horizon: string, asOf = ''): Promise<Reading> {
  const earlier = releaseNamed(storyAsOf(whole.story, horizon, true), asOf)
  return whole.asOf({ release: earlier?.id ?? horizon, textOnly: true })
}

/** What one call may read. */
export async function readingFor(whole: Reading, horizon: string | undefined, asOf = ''): Promise<Reading> {
  if (horizon !== undefined) return withinChat(whole, horizon, asOf)
  if (!asOf.trim()) return whole
  const release = releaseNamed(whole.story, asOf)
  if (release) return whole.asOf({ release: release.id })
  const titles = whole.story.releases.map(({ title }) => `“${title}”`).join(', ')
  throw new InkwardenError(
    'bad_request',
    `No release is called “${asOf.slice(0, 80)}”. Leave out as_of${titles && `, or use one of ${titles}`}.`,
  )
}
