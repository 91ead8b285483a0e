import { byOrder, type DiffPart, type RecordOf, type Story } from '@inkwarden/protocol'
import { diffArrays } from 'diff'
import { labelOf } from './describe.js'
import { beatLine, edgeLine } from './graph-lines.js'

export type Part = RecordOf<'beat' | 'edge'>

/** A scene's beats or edges as stored, and in order. */
export function partsOf(story: Story, sceneId: string, type: Part['type']): Part[] {
  return story
    .dependants(sceneId)
    .flatMap(({ record, reference }) =>
      record.type === type && reference.whenGone === 'follow' ? (record as Part) : [],
    )
    .sort(byOrder)
}

function linesOf(story: Story, sceneId: string): string[] {
  return [...partsOf(story, sceneId, 'beat'), ...partsOf(story, sceneId, 'edge')].map((part) =>
    part.type === 'beat' ? beatLine(story, part) : edgeLine(part, (id) => labelOf(story, id)),
  )
}

/** The beats and edges of a scene that change, with one unchanged line on each side. */
export function sceneDiff(before: Story, after: Story, sceneId: string): DiffPart[] {
  const parts = diffArrays(linesOf(before, sceneId), linesOf(after, sceneId))
  if (!parts.some(({ added, removed }) => added || removed)) return []
  return parts.map(({ added, removed, value }) => {
    const kind = added ? 'added' : removed ? 'removed' : 'same'
    const lines = kind === 'same' && value.length > 3 ? [value[0], '…', value.at(-1)] : value
    return { kind, text: `${lines.join('\n')}\n` }
  })
}
