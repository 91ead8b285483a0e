<script lang="ts">
  import Maximize from '@lucide/svelte/icons/maximize-2'
  import Minimize from '@lucide/svelte/icons/minimize-2'
  import PanelLeft from '@lucide/svelte/icons/panel-left'
  import PanelRight from '@lucide/svelte/icons/panel-right'
  import { getProject } from '../project/project.svelte'
  import { IconButton, type Icon } from '../ui'
  import { count } from '../wording'
  import type { Panes, Side } from '../project/panes.svelte'

  let { panes }: { panes: Panes } = $props()
  const project = getProject()
  const note = $derived(project.openNote)
</script>

{#snippet toggle(side: Side, icon: Icon)}
  <IconButton
    {icon}
    id="toggle-{side}"
    label="{panes.shows(side) ? 'Hide' : 'Show'} the {side}"
    aria-controls={side}
    aria-expanded={panes.shows(side)}
    onclick={() => panes.toggle(side)}
  />
{/snippet}

<div class="bar row">
  {#if !panes.focused}{@render toggle('binder', PanelLeft)}{/if}
  <p class="path truncate">
    {#if note && !panes.focused}
      {#each project.outline.ancestors(note) as { id, title }, index (id)}
        {#if index > 0}<span aria-hidden="true">/</span>{/if}{title}
      {/each}
    {/if}
  </p>
  <p class="offline" role="status">{project.online ? '' : 'Reconnecting…'}</p>
  <!-- The editor shows here who is present and whether the note is saved. -->
  <div id="page-status-{note?.id}" class="row"><div id="page-status" class="row"></div></div>
  {#if note}<p class="words">{count(project.totalWords(note.id), 'word')}</p>{/if}
  {#if !panes.narrow || panes.focused}
    <IconButton
      icon={panes.focused ? Minimize : Maximize}
      label={panes.focused ? 'Leave focus mode' : 'Focus mode'}
      title={panes.focused ? 'Leave focus mode (Esc)' : 'Focus mode (Ctrl+. or ⌘.)'}
      aria-keyshortcuts="Control+. Meta+."
      onclick={() => (panes.focused = !panes.focused)}
    />
  {/if}
  {#if !panes.focused}{@render toggle('sidebar', PanelRight)}{/if}
</div>

<style>
  .bar {
    flex: none;
    height: var(--bar);
    padding-inline: var(--space-3);
    color: var(--ink-faint);
    font-size: var(--text-xs);
    white-space: nowrap;
  }

  .path {
    flex: 1;
  }

  .path span {
    margin-inline: var(--space-2);
  }

  .offline {
    color: var(--warning);
  }

  .words {
    margin-inline: var(--space-1);
    font-variant-numeric: tabular-nums;
  }
</style>
