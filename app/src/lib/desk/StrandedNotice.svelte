<script lang="ts">
  import { onDestroy, untrack } from 'svelte'
  import * as Y from 'yjs'
  import RecoveredCopy from '../editor/RecoveredCopy.svelte'
  import type { StrandedCopy } from '../editor/sync/cache'
  import { OpenNote } from '../editor/sync/open-note.svelte'
  import { getProject } from '../project/project.svelte'

  let { copy, ondiscard }: { copy: StrandedCopy; ondiscard: () => Promise<void> } = $props()
  const project = getProject()

  /** The copy is compared with the note as it is here, if there is one. */
  const here = untrack(() => project.story.findNote(copy.noteId))
  const note = here && OpenNote.hold(project.holding(here.id))
  onDestroy(() => note?.release())
  const reason = `Text that you typed on a branch${here ? `, in “${here.title}”,` : ''} could not be kept there.`
</script>

<RecoveredCopy copy={{ ...copy, reason }} present={note?.replica.doc ?? new Y.Doc()} {ondiscard} />
