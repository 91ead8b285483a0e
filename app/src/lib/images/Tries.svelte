<!-- @component The pictures generated for a note: one large, and the rest to choose from. -->
<script lang="ts">
  import { discardAsset, type Asset, type Note } from '@inkwarden/protocol'
  import Image from '@lucide/svelte/icons/image'
  import { createSubscriber } from 'svelte/reactivity'
  import { assetAddress } from '../assets/address'
  import { getProject } from '../project/project.svelte'
  import { Button, EmptyState, Spinner } from '../ui'
  import type { Studio } from './studio.svelte'

  let { studio, note, onuse }: { studio: Studio; note: Note; onuse: (asset: Asset) => unknown } = $props()
  const project = getProject()
  const group = $props.id()
  const { tries, chosen } = $derived(studio)
  const generating = $derived(studio.doing === 'generate')
  let section: HTMLElement | undefined = $state()

  const eachSecond = createSubscriber((update) => {
    const timer = setInterval(update, 1_000)
    return () => clearInterval(timer)
  })
  function elapsed(): string {
    eachSecond()
    const seconds = Math.floor((Date.now() - studio.startedAt) / 1_000)
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
  }

  // On a phone the picture is below the form.
  $effect(() => {
    if (generating) section?.scrollIntoView({ block: 'nearest' })
  })

  const discard = ({ id }: Asset) =>
    studio.attempt(async () => {
      studio.change = { message: 'Discarded the picture.', card: await project.send([discardAsset(id)]) }
      if (!studio.chosen || studio.chosen.id === note.image) section?.focus()
    })
</script>

<section class="stack" aria-label="Pictures" tabindex="-1" bind:this={section}>
  <div class="frame">
    {#if chosen}
      <img src={assetAddress(project.id, chosen.id)} alt={chosen.prompt ?? chosen.name} />
    {:else if !generating}
      <EmptyState icon={Image} title="No pictures yet">
        Each one you generate is kept here. The note changes only when you press Use.
      </EmptyState>
    {/if}
    <div role="status">
      {#if generating}
        <p class="row progress"><Spinner /> Generating… <span aria-hidden="true">{elapsed()}</span></p>
      {:else if studio.chosenId}
        <p class="visually-hidden">Picture {tries.length - tries.indexOf(chosen as Asset)} is shown.</p>
      {/if}
    </div>
  </div>

  {#if chosen}
    <div class="row actions">
      {#if chosen.id === note.image}
        <Button variant="primary" disabled>In use</Button>
      {:else}
        <Button variant="primary" onclick={() => onuse(chosen)}>Use</Button>
        <Button variant="ghost" onclick={() => discard(chosen)}>Discard</Button>
      {/if}
      {#if chosen.prompt && chosen.prompt !== studio.prompt.trim() && studio.doing !== 'draft'}
        <Button variant="ghost" onclick={() => studio.replacePrompt(chosen.prompt ?? '')}>
          Reuse its prompt
        </Button>
      {/if}
    </div>
  {/if}
  {#if tries.length > 1}
    <div class="tries" role="radiogroup" aria-label="Tries">
      {#each tries as { id }, index (id)}
        <label>
          <input
            type="radio"
            name={group}
            checked={id === chosen?.id}
            onchange={() => (studio.chosenId = id)}
          />
          <img src={assetAddress(project.id, id)} alt="Picture {tries.length - index}" loading="lazy" />
        </label>
      {/each}
    </div>
  {/if}
</section>

<style>
  section {
    gap: var(--space-3);
    min-width: 0;
    outline: none;
  }

  .frame {
    position: relative;
    display: grid;
    aspect-ratio: 4 / 5;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
    place-items: center;
  }

  .frame img,
  [role='status'] {
    position: absolute;
  }

  .frame img {
    width: 100%;
    height: 100%;
    object-fit: contain;
  }

  .progress {
    padding: var(--space-2) var(--space-3);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
  }

  .actions {
    flex-wrap: wrap;
  }

  .tries {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(3.5rem, 1fr));
    gap: var(--space-2);
  }

  label {
    position: relative;
    border: 2px solid transparent;
    border-radius: calc(var(--radius) + 2px);
  }

  label:has(:checked) {
    border-color: var(--accent);
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: 1px;
  }

  input {
    position: absolute;
    width: 100%;
    height: 100%;
    margin: 0;
    cursor: pointer;
    opacity: 0;
  }

  label img {
    display: block;
    width: 100%;
    aspect-ratio: 1;
    border-radius: var(--radius);
    object-fit: cover;
  }
</style>
