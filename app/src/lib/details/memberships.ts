import type { NoteActions } from '../binder/note-actions.svelte'
import { toast } from '../ui'
import type { Note } from '@inkwarden/protocol'

/** Puts a character in a faction or takes them out. Their other factions, those in the trash too, are kept. */
export function setMember(
  actions: NoteActions,
  character: string,
  faction: string,
  member: boolean,
): Promise<boolean> {
  return actions.update(character, ({ factions = [] }) => {
    const others = factions.filter((id) => id !== faction)
    return { factions: member ? [...others, faction] : others.length > 0 ? others : null }
  })
}

/** Does the same, then says so and offers Undo. */
export async function changeMembership(
  actions: NoteActions,
  character: Note,
  faction: Note,
  member: boolean,
): Promise<void> {
  if (!(await setMember(actions, character.id, faction.id, member))) return
  toast(`“${character.title}” ${member ? 'now belongs' : 'no longer belongs'} to “${faction.title}”.`, {
    label: 'Undo',
    run: () => setMember(actions, character.id, faction.id, !member),
  })
}
