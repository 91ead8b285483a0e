import { Label, limits, RecordId, Remark, type Version } from '@inkwarden/protocol'
import { markSpecs, type MarkJson } from '@inkwarden/protocol/document'
import { z } from 'zod'

/*
 * An archive is a zip of JSON that needs no Yjs to read, and holds nothing that was deleted:
 *
 *   inkwarden.json       the format, the title and every record
 *   text/NOTE.json       a note's text, with its tracking
 *   versions/N.json      one version
 *   assets/SHA-256       an asset's bytes
 */

export const manifestPath = 'inkwarden.json'
export const formatName = 'inkwarden-archive'
export const formatVersion = 1

export const Stamp = z.object({ format: z.literal(formatName), version: z.int() })

const Cell = z.int().min(0)

/** In place of a comment's anchor: its cells in the note's text, unless they have been deleted. */
export const Passage = z.strictObject({
  quote: Remark,
  span: z.strictObject({ from: Cell, to: Cell }).optional(),
})
export type Passage = z.infer<typeof Passage>

export const Manifest = Stamp.extend({
  title: Label,
  records: z.array(z.looseObject({ anchor: Passage.optional() })).max(1_000_000),
  /** The notes that have text. */
  texts: z.array(RecordId),
  versions: z.int().min(0),
})
export type Manifest = z.infer<typeof Manifest>

const Attrs = z.record(z.string(), z.unknown())

/** A node takes one cell, and text one for each UTF-16 unit. A paragraph holds whatever follows it. */
export const Text = z.array(
  z.union([
    z.strictObject({ text: z.string().min(1), marks: Attrs.optional() }),
    z.strictObject({ node: z.enum(['paragraph', 'sceneBreak', 'hardBreak', 'footnote']), attrs: Attrs }),
  ]),
)
export type Text = z.infer<typeof Text>

const Mark = z.strictObject({
  type: z.enum(Object.keys(markSpecs) as MarkJson['type'][]),
  attrs: Attrs.optional(),
})
const Inline = z.union([
  z.strictObject({ type: z.literal('text'), text: z.string().min(1), marks: z.array(Mark).optional() }),
  z.strictObject({ type: z.enum(['hardBreak', 'footnote']), attrs: Attrs.optional() }),
])
const Block = z.strictObject({
  type: z.enum(['paragraph', 'sceneBreak']),
  attrs: Attrs.optional(),
  content: z.array(Inline).optional(),
})
const versionKinds: { [Kind in Version['kind']]: Kind } = {
  automatic: 'automatic',
  named: 'named',
  'before-ai': 'before-ai',
  ai: 'ai',
  'before-restore': 'before-restore',
  'before-retcon': 'before-retcon',
}

export const SavedVersion = z.strictObject({
  noteId: RecordId,
  title: z
    .string()
    .max(limits.title * 2)
    .regex(/^\P{Cc}*$/u, 'must be one line of text'),
  kind: z.enum(versionKinds),
  createdAt: z.iso.datetime().refine((time) => !time.startsWith('0000'), 'is before the year 1'),
  blocks: z.array(Block),
})
