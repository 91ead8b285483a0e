<!-- @component The portrait of a character, or the picture of a location or a prop. -->
<script lang="ts">
  import { pictureTypes } from '@inkwarden/protocol'
  import ImagePlus from '@lucide/svelte/icons/image-plus'
  import { apiThrough } from '../api'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice, Task, toast } from '../ui'
  import { FileDrop } from '../ui/file-drop.svelte'
  import { assetAddress } from './address'

  let { noteId }: { noteId: string } = $props()
  const project = getProject()
  const actions = getNoteActions()
  const task = new Task()
  const note = $derived(project.story.findNote(noteId))
  const image = $derived(note?.image)
  const noun = $derived(note?.kind === 'character' ? 'portrait' : 'picture')
  const editable = $derived(project.may('note.update', noteId))
  const drop = new FileDrop(({ files }) => upload(files[0]))
  let chooser: HTMLInputElement | undefined = $state()
  let sending: AbortController | undefined

  function offerUndo(message: string, id: string, earlier: string | undefined): void {
    if (earlier) toast(message, { label: 'Undo', run: () => actions.update(id, () => ({ image: earlier })) })
  }

  function upload(file: File | undefined): void {
    if (!file || task.busy) return
    const [id, earlier, message] = [noteId, image, `Replaced the ${noun}.`]
    const headers = { 'content-type': 'application/octet-stream' }
    const sendFile = apiThrough((url, init) => fetch(url, { ...init, headers, body: file }))
    const { signal } = (sending = new AbortController())
    const request = { params: { project: project.id, note: id }, query: { name: file.name }, signal }
    void task.run(async () => {
      try {
        await sendFile('PUT /api/projects/:project/notes/:note/image', request)
        offerUndo(message, id, earlier)
      } catch (error) {
        if (!signal.aborted) throw error
      }
    })
  }

  async function remove(): Promise<void> {
    const [id, earlier, message] = [noteId, image, `Removed the ${noun}.`]
    if (await actions.update(id, () => ({ image: null }))) offerUndo(message, id, earlier)
  }
</script>

{#if note && (image || editable)}
  <div class={['stack', { over: drop.over }]} {...editable ? drop.handlers : {}}>
    {#if image}<img src={assetAddress(project.id, image)} alt="The {noun} of {note.title}" />{/if}
    {#if editable}
      <div class="row">
        <Button size="sm" icon={ImagePlus} busy={task.busy} onclick={() => chooser?.click()}>
          {image ? `Replace the ${noun}` : `Add a ${noun}`}
        </Button>
        {#if task.busy}
          <Button size="sm" variant="ghost" onclick={() => sending?.abort()}>Stop</Button>
        {:else if image}
          <Button size="sm" variant="ghost" aria-label="Remove the {noun}" onclick={remove}>Remove</Button>
        {/if}
      </div>
      <input
        bind:this={chooser}
        type="file"
        accept={pictureTypes.join()}
        hidden
        onchange={({ currentTarget }) => {
          upload(currentTarget.files?.[0])
          currentTarget.value = ''
        }}
      />
      <ErrorNotice error={task.error} />
    {/if}
  </div>
{/if}

<style>
  .stack {
    gap: var(--space-2);
    border-radius: var(--radius);
  }

  .over {
    outline: 2px dashed var(--accent);
    outline-offset: var(--space-1);
  }

  img {
    align-self: start;
    max-width: 100%;
    max-height: 16rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
</style>
