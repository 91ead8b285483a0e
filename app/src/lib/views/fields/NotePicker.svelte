<!-- @component Finds a note by its title or an alias, and creates a missing character, location or faction. -->
<script lang="ts">
  import { newId, type Note, type NoteKind } from '@inkwarden/protocol'
  import type { ComponentProps } from 'svelte'
  import { kindIcons } from '../../binder/kinds'
  import { placeFor } from '../../binder/placement'
  import { getProject } from '../../project/project.svelte'
  import { getLens } from '../lens.svelte'
  import { reported } from '../records'
  import Picker from './Picker.svelte'
  import type { Pick } from './picks'

  interface Props extends Omit<ComponentProps<typeof Picker>, 'value' | 'picks' | 'makers'> {
    value?: string
    /** Absent: any. */
    kinds?: readonly NoteKind[]
    /** The kinds that are listed first, and can be created. */
    likely?: readonly NoteKind[]
    exclude?: readonly string[]
  }

  let { value, kinds, likely = kinds ?? [], exclude = [], ...rest }: Props = $props()
  const project = getProject()
  const lens = getLens()
  const note = $derived(lens.story.findNote(value))

  function pickOf({ id, title, kind, aliases, parent }: Note): Pick {
    return { id, label: title, aliases, icon: kindIcons[kind], hint: lens.story.findNote(parent)?.title }
  }

  function picks(): Pick[] {
    return lens.story.binder
      .map((row) => row.note)
      .filter(({ id, kind }) => (kinds?.includes(kind) ?? true) && !exclude.includes(id))
      .sort((a, b) => Number(likely.includes(b.kind)) - Number(likely.includes(a.kind)))
      .map(pickOf)
  }

  async function make(kind: NoteKind, title: string): Promise<string | undefined> {
    const id = newId()
    const place = placeFor(project.story, kind, undefined)
    const made = project.send([{ type: 'note.create', note: id, fields: { kind, title }, ...place }])
    return (await reported(made)) ? id : undefined
  }

  // Behind a horizon the name may belong to a hidden note, and a new one would be hidden too.
  const makers = $derived(
    (['character', 'location', 'faction'] as const)
      .filter((kind) => likely.includes(kind) && !lens.partial && project.may('note.create'))
      .map((kind) => ({ noun: kind, make: (title: string) => make(kind, title) })),
  )
</script>

<Picker {...rest} value={note && pickOf(note)} {picks} {makers} />
