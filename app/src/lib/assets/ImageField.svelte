<!-- @component The portrait of a character, or the picture of a location or a prop. -->
<script lang="ts">
  import Sparkles from '@lucide/svelte/icons/sparkles'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice, toast } from '../ui'
  import { FileDrop } from '../ui/file-drop.svelte'
  import { assetAddress } from './address'
  import { sending, Upload } from './upload.svelte'
  import UploadButton from './UploadButton.svelte'

  let { noteId }: { noteId: string } = $props()
  const project = getProject()
  const actions = getNoteActions()
  const upload = new Upload()
  const note = $derived(project.story.findNote(noteId))
  const image = $derived(note?.image)
  const noun = $derived(note?.kind === 'character' ? 'portrait' : 'picture')
  const editable = $derived(project.may('note.update', noteId))
  const drop = new FileDrop(({ files }) => replace([...files]))
  /** The note that the dialog was opened for. */
  let generating: string | undefined = $state()

  /** Puts the earlier picture back by a change of its own, so that the other is left for the trash to free. */
  function offerUndo(message: string, id: string, earlier: string | undefined): void {
    if (earlier) toast(message, { label: 'Undo', run: () => actions.update(id, () => ({ image: earlier })) })
  }

  function replace(files: File[]): Promise<void> {
    const [id, earlier, message] = [noteId, image, `Replaced the ${noun}.`]
    return upload.each(files.slice(0, 1), async (file, signal) => {
      const request = { params: { project: project.id, note: id }, query: { name: file.name }, signal }
      await sending(file, project.branchId)('PUT /api/projects/:project/notes/:note/image', request)
      offerUndo(message, id, earlier)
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
        <UploadButton {upload} kinds={['image']} onfiles={replace}>
          {image ? `Replace the ${noun}` : `Add a ${noun}`}
        </UploadButton>
        {#if project.canUseAi}
          <Button
            size="sm"
            icon={Sparkles}
            aria-label="Generate a {noun}"
            onclick={() => (generating = noteId)}
          >
            Generate…
          </Button>
        {/if}
        {#if image && !upload.busy}
          <Button size="sm" variant="ghost" aria-label="Remove the {noun}" onclick={remove}>Remove</Button>
        {/if}
      </div>
      <ErrorNotice error={upload.error} />
    {/if}
  </div>
{/if}

{#if generating === noteId && note && editable && project.canUseAi}
  {#await import('../images/ImageDialog.svelte') then { default: ImageDialog }}
    <ImageDialog {note} {noun} onclose={() => (generating = undefined)} />
  {/await}
{/if}

<style>
  .stack {
    gap: var(--space-2);
    border-radius: var(--radius);
  }

  .row {
    flex-wrap: wrap;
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
