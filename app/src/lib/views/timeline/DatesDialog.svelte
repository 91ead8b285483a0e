<!-- @component The fields that place a scene or a character on the timeline. Each is saved as it is changed. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import TypedFields from '../../details/TypedFields.svelte'
  import { getProject } from '../../project/project.svelte'
  import { Button, Dialog } from '../../ui'
  import { getLens } from '../lens.svelte'

  const props: { noteId: string; onclose: () => void } = $props()
  const { noteId, onclose } = untrack(() => ({ ...props }))
  const project = getProject()
  const lens = getLens()
  const note = $derived(lens.story.findNote(noteId))

  function open(): void {
    onclose()
    void project.open(noteId, { where: 'tab' })
  }
</script>

{#if note}
  <Dialog title={note.title} {onclose}>
    {#if note.synopsis}<p class="hint">{note.synopsis}</p>{/if}
    <TypedFields
      {note}
      fields={note.kind === 'character'
        ? ['born', 'died']
        : ['date', 'viewpoint', 'location', 'duration', 'timeOfDay']}
    />
    {#snippet actions()}
      <Button onclick={open}>Open the {note.kind}</Button>
      <Button variant="primary" onclick={onclose}>Done</Button>
    {/snippet}
  </Dialog>
{/if}
