<script lang="ts">
  import type { Component } from 'svelte'
  import { getProject } from '../project/project.svelte'
  import Lazy from './Lazy.svelte'
  import { followHorizon } from './lens.svelte'
  import ViewBar from './ViewBar.svelte'
  import type { ViewId } from './views'

  let { view }: { view: ViewId } = $props()
  followHorizon(getProject(), () => !['releases', 'library'].includes(view))

  const loaders: Record<ViewId, () => Promise<{ default: Component }>> = {
    outline: () => import('./outline/OutlineView.svelte'),
    timeline: () => import('./timeline/TimelineView.svelte'),
    relationships: () => import('./relationships/RelationshipMap.svelte'),
    plot: () => import('./plot/PlotGrid.svelte'),
    setups: () => import('./setups/SetupsView.svelte'),
    continuity: () => import('../continuity/ContinuityView.svelte'),
    releases: () => import('../horizon/ReleasesView.svelte'),
    play: () => import('../branching/play/PlayView.svelte'),
    library: () => import('../branching/library/LibraryView.svelte'),
  }
  const load = $derived(loaders[view])
</script>

<div class="filling">
  {#if view === 'continuity'}<ViewBar title="Continuity" />{/if}
  <Lazy {load} props={{}} />
</div>
