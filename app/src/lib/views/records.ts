import { newId, type CommandOf, type FieldsOf, type PlainType } from '@inkwarden/protocol'
import type { Project } from '../project/project.svelte'
import { offerUndo } from '../project/undo'
import { toastError } from '../ui'

/** Some fields of a record. Null empties one. */
export type Changes = Record<string, unknown>

export function creation<Type extends PlainType>(
  of: Type,
  fields: FieldsOf<Type> | Changes,
): CommandOf<'record.create'> {
  return { type: 'record.create', record: newId(), of, fields }
}

/** Shows why a change was refused, and resolves to whether it was made. */
export function reported(change: Promise<unknown>): Promise<boolean> {
  return change.then(
    () => true,
    (error) => (toastError(error), false),
  )
}

/** With `was`, what others have written in those texts since is kept. */
export function updateRecord(
  project: Project,
  record: string,
  fields: Changes,
  was?: Changes,
): Promise<boolean> {
  return reported(project.send([{ type: 'record.update', record, fields, was }]))
}

/** Removes a record, says what went along with it and offers Undo. Rejects if the removal is refused. */
export async function removeRecord(project: Project, record: string): Promise<void> {
  const card = await project.send([{ type: 'record.remove', record }])
  const { summary = '', impact = [] } = card.lines[0] ?? {}
  const along = impact.length > 0 ? ` This affects ${impact.join(', ')}.` : ''
  offerUndo(`${summary.replace(/^Remove/, 'Removed')}.${along}`, card)
}
