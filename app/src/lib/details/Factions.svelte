<!-- @component A character's factions, or a faction's members. -->
<script lang="ts">
  import type { Note } from '@inkwarden/protocol'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'
  import { Field } from '../ui'
  import NotePicker from '../views/fields/NotePicker.svelte'
  import { getLens } from '../views/lens.svelte'
  import Chips from './Chips.svelte'
  import { setMember } from './memberships'

  let { note }: { note: Note } = $props()
  const project = getProject()
  const actions = getNoteActions()
  const lens = getLens()
  const editable = $derived(project.may('note.update', note.id))
  const isFaction = $derived(note.kind === 'faction')
  const others = $derived(
    isFaction
      ? lens.story.referringTo(note.id, 'note', 'factions').filter(({ kind }) => kind === 'character')
      : (note.factions ?? []).flatMap((id) => lens.story.findNote(id) ?? []),
  )

  function set(other: string, member: boolean): Promise<boolean> {
    return isFaction ? setMember(actions, other, note.id, member) : setMember(actions, note.id, other, member)
  }
</script>

<Field label={isFaction ? 'Members' : 'Factions'}>
  {#snippet children(control)}
    <Chips
      {editable}
      chips={others.map(({ id, title }) => ({ id, label: title }))}
      onremove={(id) => set(id, false)}
    >
      <NotePicker
        {...control}
        kinds={[isFaction ? 'character' : 'faction']}
        exclude={others.map(({ id }) => id)}
        placeholder={editable ? `Add a ${isFaction ? 'member' : 'faction'}` : others.length > 0 ? '' : 'None'}
        readonly={!editable}
        onchoose={(id) => id && set(id, true)}
      />
    </Chips>
  {/snippet}
</Field>
