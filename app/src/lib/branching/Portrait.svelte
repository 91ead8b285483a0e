<!-- @component A character's portrait, or without one their initials. It fills what holds it. -->
<script lang="ts">
  import type { Note } from '@inkwarden/protocol'
  import { assetAddress } from '../assets/address'
  import { getProject } from '../project/project.svelte'

  let { character }: { character: Note } = $props()
  const project = getProject()
  const initials = $derived(character.title.split(/\s+/, 2).map(([letter]) => letter))
</script>

{#if character.image}
  <img src={assetAddress(project.id, character.image)} alt="" loading="lazy" />
{:else}
  <span aria-hidden="true">{initials.join('')}</span>
{/if}

<style>
  img,
  span {
    display: grid;
    place-items: center;
    width: 100%;
    aspect-ratio: 1;
    border-radius: inherit;
    background: var(--accent-soft);
    color: var(--accent);
    font-family: var(--font-book);
    object-fit: cover;
    object-position: top;
  }
</style>
