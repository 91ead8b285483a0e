<script lang="ts">
  import type { Asset } from '@inkwarden/protocol'
  import { getProject } from '../project/project.svelte'
  import { assetAddress } from './address'

  let { asset }: { asset: Asset } = $props()
  const project = getProject()
  const src = $derived(assetAddress(project.id, asset.id))
</script>

{#if asset.kind === 'image'}
  <img {src} alt="" loading="lazy" />
{:else}
  <audio {src} controls preload="none" aria-label={asset.name}></audio>
{/if}

<style>
  img {
    width: 100%;
    height: 8rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
    object-fit: contain;
  }

  audio {
    width: 100%;
    height: var(--control);
  }
</style>
