<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import Maximize from '@lucide/svelte/icons/maximize-2'
  import Minimize from '@lucide/svelte/icons/minimize-2'
  import PanelLeft from '@lucide/svelte/icons/panel-left'
  import PanelRight from '@lucide/svelte/icons/panel-right'
  import InboxButton from '../connections/InboxButton.svelte'
  import BranchChips from '../desk/BranchChips.svelte'
  import { focusKeys, paletteCommand, tabCommands } from '../palette/commands'
  import { menuItems, showKeys } from '../palette/keys'
  import type { Side } from '../project/panes.svelte'
  import { getProject } from '../project/project.svelte'
  import { IconButton, Menu, type Icon } from '../ui'
  import TabStrip from './TabStrip.svelte'

  const project = getProject()
  const { panes, tabs } = project
  /** Where only one side shows, its strip lists the tabs of both. */
  const [left, right] = $derived(
    project.split ? tabs.layout.groups : [tabs.active && { tabs: tabs.all, active: tabs.active }],
  )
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
  <div class={['first row', { split: right }]} style:--share="{panes.share.value}%" hidden={panes.focused}>
    {@render toggle('binder', PanelLeft)}
    {#if left}<TabStrip group={left} label="Open tabs" />{/if}
  </div>
  {#if right}<TabStrip group={right} label="Open tabs on the right" />{/if}
  <p class="offline" role="status">{project.online ? '' : 'Reconnecting…'}</p>
  {#if project.may('note.create')}<BranchChips /><InboxButton />{/if}
  {#if !panes.focused}
    <Menu groups={[menuItems(tabCommands(project)), menuItems([paletteCommand(project)])]} align="end">
      {#snippet trigger(props)}<IconButton {...props} icon={Ellipsis} label="Tabs and commands" />{/snippet}
    </Menu>
  {/if}
  {#if !panes.narrow || panes.focused}
    <IconButton
      icon={panes.focused ? Minimize : Maximize}
      label={panes.focused ? 'Leave focus mode' : 'Focus mode'}
      title={panes.focused ? 'Leave focus mode (Esc)' : `Focus mode (${showKeys(focusKeys)})`}
      onclick={() => (panes.focused = !panes.focused)}
    />
  {/if}
  {#if !panes.focused}{@render toggle('sidebar', PanelRight)}{/if}
</div>

<style>
  .bar {
    flex: none;
    justify-content: flex-end;
    gap: var(--space-1);
    height: var(--bar);
  }

  .bar > :global(:last-child) {
    margin-right: var(--space-3);
  }

  .first {
    flex: 1;
    min-width: 0;
    height: 100%;
    padding-left: var(--space-3);
  }

  .split {
    flex: 0 0 var(--share);
    margin-right: var(--space-1);
    padding-right: var(--space-2);
    border-right: 1px solid var(--line);
  }

  .offline {
    color: var(--warning);
    font-size: var(--text-xs);
    white-space: nowrap;
  }
</style>
