<script lang="ts">
  import type { Asset, Card, ImageChoice, Note } from '@inkwarden/protocol'
  import { onMount, untrack } from 'svelte'
  import { api } from '../api'
  import { getProject } from '../project/project.svelte'
  import { offerUndo } from '../project/undo'
  import { Button, Dialog, ErrorNotice, Notice, Spinner, Task } from '../ui'
  import ImageForm from './ImageForm.svelte'
  import PromptForm from './PromptForm.svelte'
  import { Studio } from './studio.svelte'
  import Tries from './Tries.svelte'

  let { note, noun, onclose }: { note: Note; noun: string; onclose: () => void } = $props()
  const project = getProject()
  const studio = untrack(() => Studio.of(project, note.id))
  const loading = new Task()
  let choice: ImageChoice | null | undefined = $state.raw()
  const roomy = $derived(choice !== null || studio.tries.length > 0)

  const load = () =>
    loading.run(
      async () => ({ choice } = await api('GET /api/image-model', { query: { project: project.id } })),
    )

  onMount(() => {
    void load()
    studio.watched = true
    return () => studio.leave()
  })

  const use = ({ id }: Asset) =>
    studio.attempt(async () => {
      const message = `Set the ${noun} of “${note.title}”.`
      offerUndo(message, await project.send([{ type: 'note.update', note: note.id, fields: { image: id } }]))
      onclose()
    })

  const undo = ({ id }: Card) =>
    studio.attempt(async () => {
      await api('POST /api/cards/:card/undo', { params: { card: id } })
      studio.change = undefined
    })
</script>

<Dialog title="Generate a {noun} of {note.title}" size={roomy ? 'lg' : 'wide'} {onclose}>
  {#if loading.error}
    <ErrorNotice error={loading.error}>
      {#snippet actions()}<Button size="sm" onclick={load}>Try again</Button>{/snippet}
    </ErrorNotice>
  {:else if choice === undefined}
    <Spinner label="Loading the image model" />
  {:else}
    <div class={{ columns: roomy }}>
      {#if choice}
        <PromptForm {studio} {choice} />
      {:else}
        <section class="stack" aria-label="Image model">
          <p>
            You have no image model yet. Add OpenAI, or a server with the same images API, such as LocalAI. It
            is yours alone, and you can change it in the AI settings.
          </p>
          <ImageForm bind:own={() => undefined, (own) => (choice = own)} />
        </section>
      {/if}
      {#if roomy}<Tries {studio} {note} onuse={use} />{/if}
    </div>
    {#if studio.error}
      <div {@attach (element) => element.scrollIntoView({ block: 'nearest' })}>
        <ErrorNotice error={studio.error} />
      </div>
    {/if}
    {#if studio.unsent && !studio.doing}
      <Notice tone="warning">
        The last picture has been generated, but is not saved yet.
        {#snippet actions()}<Button size="sm" onclick={() => studio.sendAgain()}>Save it</Button>{/snippet}
      </Notice>
    {/if}
    <div class="row hint" role="status">
      {#if studio.change}
        {const { message, card } = $derived(studio.change)}
        {message}
        <Button size="sm" variant="ghost" onclick={() => undo(card)}>Undo</Button>
      {/if}
    </div>
  {/if}
</Dialog>

<style>
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(17rem, 100%), 1fr));
    align-items: start;
    gap: var(--space-5);
  }

  [role='status']:not(:has(:global(button))) {
    position: absolute;
  }
</style>
