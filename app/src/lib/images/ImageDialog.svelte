<script lang="ts">
  import type { Asset, Card, ImageChoice, Note } from '@inkwarden/protocol'
  import ImageOff from '@lucide/svelte/icons/image-off'
  import { onMount, untrack } from 'svelte'
  import { api } from '../api'
  import { getProject } from '../project/project.svelte'
  import { offerUndo } from '../project/undo'
  import { Button, Dialog, EmptyState, ErrorNotice, Spinner, Task } from '../ui'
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
    return () => void studio.attempt(() => studio.saveStyle().then(() => (studio.change = undefined)))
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

  function openSettings(): void {
    onclose()
    project.showSettings('ai')
  }
</script>

{#snippet again()}<Button size="sm" onclick={() => studio.sendAgain()}>
    Save the picture again
  </Button>{/snippet}

<Dialog title="Generate a {noun} of {note.title}" size={roomy ? 'lg' : 'md'} {onclose}>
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
        <EmptyState icon={ImageOff} title="No image model yet">
          In the AI settings, under Image model, add OpenAI or a server with the same images API, such as
          LocalAI. You can also upload a {noun} of your own.
          {#snippet actions()}<Button variant="primary" onclick={openSettings}>
              Open the AI settings
            </Button>{/snippet}
        </EmptyState>
      {/if}
      {#if roomy}<Tries {studio} {note} onuse={use} />{/if}
    </div>
    {#if studio.error}
      <div {@attach (element) => element.scrollIntoView({ block: 'nearest' })}>
        <ErrorNotice error={studio.error} actions={studio.unsent && again} />
      </div>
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
