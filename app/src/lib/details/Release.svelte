<!-- @component The release that reveals a note: its own, or the one that it inherits. -->
<script lang="ts">
  import type { Note } from '@inkwarden/protocol'
  import { getProject } from '../project/project.svelte'
  import { Field } from '../ui'
  import { noteControls } from './note-fields'
  import NoteField from './NoteField.svelte'

  let { note }: { note: Note } = $props()
  const project = getProject()
  const release = $derived(project.story.releaseOf(note))

  const hint = $derived.by(() => {
    const { story } = project
    if (story.releases.length === 0) return 'Add releases in the Releases view to keep spoilers apart.'
    if (!release) return 'It is hidden as of every release.'
    const source = [note, ...story.ancestors(note)].find((each) => each.release || each.id === release.ships)
    if (source?.id !== note.id) return `Inherited from “${source?.title}”.`
    return note.release ? undefined : `That release ships this ${note.kind}.`
  })
</script>

<Field label={noteControls.release.label} {hint}>
  {#snippet children(control)}
    <NoteField {...control} {note} field="release" placeholder={release?.title ?? 'No release'} />
  {/snippet}
</Field>
