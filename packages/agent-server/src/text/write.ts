import { newId } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import type * as Y from 'yjs'
import { applyStep, changeOf, type Stamp, type TextChange } from './change.js'
import { exactKey, matchFlows } from './diff.js'
import { readFlow } from './document.js'
import {
  atBlockEnd,
  attrChanges,
  changeAttrs,
  flowOfBlocks,
  isOpener,
  runsOf,
  type Flow,
  type Run,
} from './flow.js'
import { hunksBetween, type Hunk, type Spoken } from './hunks.js'
import { propose, type Proposal } from './propose.js'
import { Revision } from './revision.js'
import { suggestionId, viewOf } from './suggestions.js'
import { looseKey, typesetFlow, typographyOf } from './typography.js'

/** What a model's Markdown always speaks for. It speaks for other marks only if it uses them. */
const markdownFormats = ['style', 'bold', 'italic', 'strike']

/**
 * Adds blocks to a note, or replaces its text while keeping every block and word that stays. A model's text
 * takes the note's typography. A person's replacement, such as a restored version, is taken exactly as given
 * and leaves no suggestion pending.
 */
export function writeText(
  doc: Y.Doc,
  blocks: BlockJson[],
  where: 'end' | 'start' | 'replace',
  stamp: Stamp,
): TextChange | undefined {
  if (blocks.length === 0 && where !== 'replace') return undefined
  const note = readFlow(doc)
  const given = flowOfBlocks(blocks.length > 0 ? blocks : [{ type: 'paragraph' }])
  if (where === 'replace' && !stamp.ai && !stamp.suggestBy) return replaceExactly(doc, note, given, stamp)

  const view = viewOf(note, 'proposed')
  const next = stamp.ai ? typesetFlow(given, typographyOf(view.text)) : given
  const at = where === 'start' ? 0 : view.text.length
  const isBlank = /^\n[^\S\f]*$/.test(view.text)
  const hunks =
    where === 'replace' || isBlank ? rewrite(view, next) : [{ from: at, to: at, insert: runsOf(next) }]

  // Each run of changed blocks can be decided on its own.
  const proposals: Proposal[] = []
  for (const hunk of hunks) {
    const last = proposals.at(-1)?.hunks
    const end = last?.at(-1)!.to ?? 0
    const apart = hunk.from > end && /[\n\f]/.test(view.text.slice(end, hunk.from + 1))
    if (last && (isBlank || !apart)) last.push(hunk)
    else proposals.push({ id: suggestionId(stamp.op, proposals.length + 1), hunks: [hunk] })
  }
  return changeOf(stamp, [applyStep(doc, note, propose(note, view, proposals, stamp), stamp)])
}

/** The hunks that turn one whole note into another. */
export function hunksOfNote(old: Flow, next: Flow, spoken: Spoken): Hunk[] {
  const kept = matchFlows(old, next, spoken === 'everything' ? exactKey : looseKey)
  const whole = (flow: Flow): [Flow, { from: number; to: number }] => [
    flow,
    { from: 0, to: flow.text.length },
  ]
  return hunksBetween(whole(old), whole(next), kept, spoken)
}

function rewrite(view: Flow, next: Flow): Hunk[] {
  const used = runsOf(next).flatMap(({ format }) => (format.node ? [] : Object.keys(format.attrs)))
  // Markdown drops the spaces at either end of a paragraph, which is no reason to change them.
  const trimsBlock = ({ from, to, insert }: Hunk): boolean =>
    insert.length === 0 &&
    /^[^\S\n\f\v]+$/.test(view.text.slice(from, to)) &&
    isOpener(view.formats[from - 1]) !== atBlockEnd(view, to)
  return hunksOfNote(view, next, new Set([...markdownFormats, ...used])).filter((hunk) => !trimsBlock(hunk))
}

/** Makes the note equal to `next`, block ids and suggestions included. Only `released` paragraphs become visible. */
export function replaceExactly(
  doc: Y.Doc,
  note: Flow,
  next: Flow,
  stamp: Stamp,
  released?: ReadonlySet<string>,
): TextChange | undefined {
  const revision = new Revision(note)
  const stamped = ({ text, format }: Run): Run => ({
    text,
    format: changeAttrs(format, {
      authored: format.attrs.authored ?? { op: stamp.op, ai: false },
      id: isOpener(format) ? (format.attrs.id ?? newId()) : null,
    }),
  })
  for (const { from, to, insert, reformat } of hunksOfNote(note, next, 'everything')) {
    if (reformat) revision.reformat(from, to, attrChanges(note.formats[from]!.attrs, insert[0]!.format.attrs))
    else {
      revision.remove(from, to, true)
      revision.insert(to, insert.map(stamped))
    }
  }
  return changeOf(stamp, [applyStep(doc, note, revision.result(), stamp, released)])
}
