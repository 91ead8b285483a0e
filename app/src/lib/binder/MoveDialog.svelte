<script lang="ts">
  import type { Note } from '@inkwarden/protocol'
  import { getProject } from '../project/project.svelte'
  import { Button, Dialog, Field } from '../ui'
  import { getNoteActions } from './note-actions.svelte'

  interface Props {
    note: Note
    onclose: () => void
    onmoved: (noteId: string) => void
  }

  let { note, onclose, onmoved }: Props = $props()
  const project = getProject()
  const notes = getNoteActions()
  const form = $props.id()

  const startingParent = $derived(note.parent)
  let parent = $derived(startingParent)
  let before: string | null = $state(null)

  const others = (under: string | null) => project.story.children(under).filter(({ id }) => id !== note.id)

  /** Every note but this one and what it holds, indented by its depth. */
  function destinations(under: string | null, depth: number): { id: string; label: string }[] {
    return others(under).flatMap(({ id, title }) => [
      { id, label: '\u2003'.repeat(depth) + title },
      ...destinations(id, depth + 1),
    ])
  }

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    const { id } = note
    const place = { parent, before: before ?? undefined }
    onclose()
    if (await notes.move(id, place)) onmoved(id)
  }
</script>

<Dialog title="Move “{note.title}”" {onclose}>
  <form id={form} class="stack" onsubmit={submit}>
    <Field label="Inside">
      {#snippet children(control)}
        <select {...control} bind:value={parent} onchange={() => (before = null)} data-autofocus>
          <option value={null}>The top of the binder</option>
          {#each destinations(null, 0) as { id, label } (id)}<option value={id}>{label}</option>{/each}
        </select>
      {/snippet}
    </Field>
    <Field label="Position">
      {#snippet children(control)}
        <select {...control} bind:value={before}>
          {#each others(parent) as { id, title } (id)}<option value={id}>Before “{title}”</option>{/each}
          <option value={null}>At the end</option>
        </select>
      {/snippet}
    </Field>
  </form>
  {#snippet actions()}
    <Button variant="ghost" onclick={onclose}>Cancel</Button>
    <Button type="submit" {form} variant="primary">Move</Button>
  {/snippet}
</Dialog>
