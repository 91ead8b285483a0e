import type { NoteKind } from './notes.js'
import type { RecordType, StoryRecord } from './records.js'

export interface Reference {
  /** A field that holds a record's id, or a list of them. */
  field: string
  to: RecordType
  /** The kinds of note that it may be set to. Absent: any. */
  kinds?: readonly NoteKind[]
  /** What happens to the holder when the target goes: it goes along, or the field is emptied. */
  whenGone: 'follow' | 'clear'
  /** A field that holds the id of a block in the target. It is emptied with this one, and follows moved text. */
  block?: string
}

const scenes = ['scene', 'chapter'] as const
const follows = (field: string, to: RecordType, kinds?: readonly NoteKind[]): Reference => ({
  field,
  to,
  kinds,
  whenGone: 'follow',
})
const clears = (field: string, to: RecordType, kinds?: readonly NoteKind[], block?: string): Reference => ({
  field,
  to,
  kinds,
  block,
  whenGone: 'clear',
})

/** Validation, trash, removal, their impact, the horizon, undo and merge all work from this table. */
export const references: Record<RecordType, readonly Reference[]> = {
  note: [
    follows('parent', 'note'),
    clears('release', 'release'),
    clears('viewpoint', 'note', ['character']),
    clears('location', 'note', ['location']),
    clears('factions', 'note', ['faction']),
    clears('firstAppearance', 'note', scenes),
    clears('owner', 'note', ['character', 'faction']),
    clears('image', 'asset'),
  ],
  comment: [follows('note', 'note'), follows('replyTo', 'comment')],
  relationship: [follows('from', 'note'), follows('to', 'note')],
  release: [clears('ships', 'note', ['folder', 'chapter'])],
  // Emptying the scene would mean that they always knew.
  knowledge: [
    follows('character', 'note', ['character']),
    follows('secret', 'note'),
    follows('scene', 'note', scenes),
  ],
  setup: [clears('plantedIn', 'note', scenes, 'plantedBlock'), clears('paidIn', 'note', scenes, 'paidBlock')],
  thread: [
    clears('fromScene', 'note', scenes),
    clears('toScene', 'note', scenes),
    clears('resolvedIn', 'note', scenes),
  ],
  cell: [follows('thread', 'thread'), follows('scene', 'note', scenes)],
  event: [clears('thread', 'thread'), clears('note', 'note', undefined, 'block')],
  canvasCard: [follows('canvas', 'note', ['canvas']), follows('note', 'note')],
  arrow: [follows('from', 'canvasCard'), follows('to', 'canvasCard')],
  asset: [clears('madeFor', 'note')],
  visualStyle: [],
  graphScene: [
    follows('chapter', 'note', ['chapter']),
    clears('backdrop', 'asset'),
    clears('music', 'asset'),
    clears('cast', 'note', ['character']),
  ],
  beat: [follows('scene', 'graphScene'), clears('speaker', 'note', ['character']), clears('sound', 'asset')],
  // The choice is kept when its target goes, and the compiler reports it.
  edge: [follows('from', 'graphScene'), clears('to', 'graphScene')],
  variable: [follows('chapter', 'note', ['chapter'])],
}

/** The ids that a record holds in one of its references. */
export function targetsOf(record: StoryRecord, { field }: Reference): string[] {
  const value = (record as Record<string, unknown>)[field] as string | string[] | null | undefined
  return typeof value === 'string' ? [value] : (value ?? [])
}

/** The record with its `clear` references to some targets emptied. The same object, if it has none of them. */
export function without<Of extends StoryRecord>(record: Of, gone: (id: string) => boolean): Of {
  let result = record as Record<string, unknown>
  for (const reference of references[record.type]) {
    const targets = targetsOf(record, reference)
    if (reference.whenGone === 'follow' || !targets.some(gone)) continue
    const { [reference.field]: _field, [reference.block ?? '']: _block, ...rest } = result
    const kept = targets.filter((id) => !gone(id))
    result = kept.length > 0 ? { ...result, [reference.field]: kept } : rest
  }
  return result as Of
}
