import {
  newId,
  type Command,
  type FieldsOf,
  type PlainType,
  type RecordOf,
  type Story,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { z } from 'zod'
import type { TextReader } from '../authority/cards.js'
import { nouns } from '../story/describe.js'
import { nameKey, noteNamed } from '../story/naming.js'
import { plainText } from '../text/index.js'

/** Optional words, where "" empties the field. */
export const Words = z.string().max(2_000).optional()
export const Name = z.string().trim().min(1).max(500)
export const Remove = z.boolean().optional()

/** Undefined leaves a field as it is, and null empties it. */
export type Changes<Type extends PlainType> = {
  [Field in keyof FieldsOf<Type>]?: FieldsOf<Type>[Field] | null
}

/** What an optional argument makes of a field. */
export function given<Value = string>(
  words: string | undefined,
  read?: (words: string) => Value,
): Value | null | undefined {
  if (words === undefined) return undefined
  if (words.trim() === '') return null
  return read ? read(words) : (words as Value)
}

export const givenNote = (story: Story, name: string | undefined): string | null | undefined =>
  given(name, (each) => noteNamed(story, each).id)

/** Creates a record, changes it or removes it, so that one tool does all three. */
export function setRecord<Type extends PlainType>(
  of: Type,
  existing: RecordOf<Type> | undefined,
  changes: Changes<Type>,
  remove = false,
): Command {
  if (remove && !existing)
    throw new InkwardenError(
      'invalid_change',
      `There is no such ${nouns[of]} to remove. Use lookup to see them.`,
    )
  const fields = Object.fromEntries(
    Object.entries(changes).filter(([, value]) => value !== undefined && (existing || value !== null)),
  )
  if (!existing) return { type: 'record.create', record: newId(), of, fields }
  return remove
    ? { type: 'record.remove', record: existing.id }
    : { type: 'record.update', record: existing.id, fields }
}

/** The block that a quote is from. With a new note and no quote, the block that was marked is let go. */
export async function givenBlock(
  story: Story,
  textOf: TextReader,
  note: string | null | undefined,
  was: string | undefined,
  quote: string | undefined,
): Promise<string | null | undefined> {
  const noteId = note === undefined ? was : note
  if (!quote?.trim()) return noteId === was && quote === undefined ? undefined : null
  if (!noteId) throw new InkwardenError('bad_request', 'Name the note that the quote is from.')
  const key = nameKey(quote)
  const [block, other] = (await textOf(noteId)).filter((each) => nameKey(plainText([each])).includes(key))
  const { title } = story.note(noteId)
  if (other)
    throw new InkwardenError(
      'text_ambiguous',
      `Several paragraphs of “${title}” have those words. Quote more.`,
    )
  if (!block?.attrs?.id)
    throw new InkwardenError(
      'text_not_found',
      `“${title}” does not have those words. Quote a few from one paragraph, or leave the quote out.`,
    )
  return block.attrs.id
}
