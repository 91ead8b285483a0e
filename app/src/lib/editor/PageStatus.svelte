<script lang="ts">
  import Sparkles from '@lucide/svelte/icons/sparkles'
  import { getProject } from '../project/project.svelte'
  import { colourOf } from './prose/cursors'
  import type { Replica } from './sync/replica.svelte'

  /** "Saved" waits for a pause this long, so that it does not flicker with every key. */
  const calmMilliseconds = 400
  const facesShown = 4

  let { replica }: { replica: Replica } = $props()

  const project = getProject()
  const others = $derived(replica.collaborators.filter(({ id }) => id !== project.person.id))

  let calm = $state(true)
  $effect(() => {
    if (replica.unsaved) calm = !replica.typed
    if (replica.unsaved) return
    const timer = setTimeout(() => (calm = true), calmMilliseconds)
    return () => clearTimeout(timer)
  })

  const trouble = $derived.by(() => {
    if (replica.ended) return replica.unsaved ? 'Not saved' : 'Disconnected'
    if (replica.connection !== 'offline') return ''
    if (!replica.unsaved) return 'Offline'
    if (!replica.cached) return 'Offline · not saved'
    return replica.caching ? 'Offline · keeping…' : 'Offline · kept in this browser'
  })

  const progress = $derived.by(() => {
    if (replica.connection !== 'synced') return ''
    if (replica.readOnly) return 'Read only'
    if (replica.unsaved) return replica.typed ? 'Saving…' : ''
    return calm ? 'Saved' : 'Saving…'
  })
</script>

{#if others.length > 0}
  <ul class="plain-list faces" aria-label="Also in this note">
    {#each others as other, index (other.id)}
      <li
        class={{ 'visually-hidden': index >= facesShown }}
        style:--colour={colourOf(other)}
        title={other.name}
      >
        <span class="face" aria-hidden="true">
          {#if other.agent}<Sparkles size={12} />{:else}{[...other.name][0]}{/if}
        </span>
        <span class="visually-hidden">{other.name}</span>
      </li>
    {/each}
  </ul>
  {#if others.length > facesShown}<span class="hint" aria-hidden="true">
      +{others.length - facesShown}
    </span>{/if}
{/if}
<p class="saving hint truncate" data-unsaved={replica.unsaved}>
  <span class="trouble" role="status">{trouble}</span><span>{progress}</span>
</p>

<style>
  .faces {
    display: flex;
  }

  li + li {
    margin-inline-start: -0.25rem;
  }

  .face {
    display: grid;
    place-items: center;
    width: 1.5rem;
    height: 1.5rem;
    border-radius: 50%;
    outline: 2px solid var(--paper);
    background: var(--colour);
    color: var(--on-accent);
    font-size: var(--text-xs);
    font-weight: 600;
    text-transform: uppercase;
  }

  .saving {
    min-width: 3rem;
    font-size: inherit;
    text-align: end;
  }

  .trouble {
    color: var(--warning);
  }
</style>
