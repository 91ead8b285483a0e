<!-- @component The backdrop and the cast. Whoever speaks is shown, on stage or not. -->
<script lang="ts">
  import type { Play } from '@inkwarden/protocol'
  import { assetAddress } from '../../assets/address'
  import { getProject } from '../../project/project.svelte'
  import Portrait from '../Portrait.svelte'

  let { play }: { play: Play } = $props()
  const project = getProject()
  const backdrop = $derived(project.story.find('asset', play.scene.backdrop))
  const speaker = $derived(play.at === 'line' ? play.speaker?.id : undefined)
  const cast = $derived(
    [...new Set([...(play.scene.cast ?? []), speaker])].flatMap((id) => project.story.findNote(id) ?? []),
  )
</script>

<div class={['stage', { backdrop }]}>
  {#if backdrop}<img src={assetAddress(project.id, backdrop.id)} alt={backdrop.name} />{/if}
  <h2 class="truncate">{play.scene.title}</h2>
  <ul class="plain-list" aria-label="On stage">
    {#each cast as character (character.id)}
      <li class={{ speaking: character.id === speaker }}>
        <div><Portrait {character} /></div>
        <p class="truncate">{character.title}</p>
      </li>
    {/each}
  </ul>
</div>

<style>
  .stage {
    position: relative;
    display: flex;
    flex: 0 0 11rem;
    flex-direction: column;
    justify-content: space-between;
    padding: var(--space-3);
    overflow: hidden;
    border-bottom: 1px solid var(--line);
    background: var(--panel);
  }

  .backdrop {
    flex-basis: max(11rem, 42%);
  }

  img {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    object-fit: cover;
  }

  h2,
  p {
    position: relative;
    flex: none;
    max-width: 100%;
    padding: 0.125rem var(--space-2);
    border-radius: var(--radius);
    background: var(--panel);
    color: var(--ink-soft);
    font-size: var(--text-xs);
    font-weight: 500;
  }

  h2 {
    align-self: start;
  }

  ul {
    position: relative;
    display: flex;
    justify-content: center;
    gap: var(--space-4);
  }

  li {
    display: flex;
    flex: 0 1 7rem;
    flex-direction: column;
    align-items: center;
    justify-content: end;
    gap: var(--space-1);
    min-width: 0;
  }

  li div {
    width: min(5.5rem, 100%);
    border-radius: var(--radius-lg);
    box-shadow: 0 0 0 1px var(--line-strong);
    font-size: var(--text-title);
  }

  .speaking div {
    box-shadow: 0 0 0 3px var(--accent);
  }

  .speaking p {
    background: var(--accent);
    color: var(--on-accent);
  }
</style>
