import { canonStatuses, StoryFields } from '@inkwarden/protocol'
import type { NoteSeed } from '../story/seed.js'
import { fieldNamed, valueFrom, type Resolver } from '../story/written-fields.js'

/** Makes typed fields of the properties that name one and fit it. The rest stay properties, so nothing is lost. */
export function promoteProperties(
  notes: readonly NoteSeed[],
  idOf: (name: string) => string | undefined,
): void {
  const kinds = new Map(notes.map(({ id, fields }) => [id, fields.kind]))
  for (const note of notes) {
    const resolve: Resolver = (name, { kinds: allowed }) => {
      const id = idOf(name)
      const kind = id === undefined ? undefined : kinds.get(id)
      return kind && id !== note.id && allowed?.includes(kind) ? id : undefined
    }
    const promoted = ([name, written]: [string, string]): boolean => {
      const canon =
        name.toLowerCase() === 'canon' &&
        canonStatuses.find((each) => each === written && each !== 'retconned')
      if (canon) return Boolean((note.canon = canon))
      const field = fieldNamed(note.fields.kind, name)
      if (!field || field in note.fields) return false
      const { success, data } = StoryFields.safeParse({ [field]: valueFrom(field, written, resolve) })
      if (success) Object.assign(note.fields, data)
      return success
    }
    if (!note.fields.properties) continue
    const left = Object.entries(note.fields.properties).filter((property) => !promoted(property))
    if (left.length > 0) note.fields.properties = Object.fromEntries(left)
    else delete note.fields.properties
  }
}
