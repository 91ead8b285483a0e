<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import LayoutGrid from '@lucide/svelte/icons/layout-grid'
  import Plus from '@lucide/svelte/icons/plus'
  import Settings from '@lucide/svelte/icons/settings'
  import Trash from '@lucide/svelte/icons/trash-2'
  import type { Snippet } from 'svelte'
  import { accountMenu } from '../account/account-menu'
  import { projectCommands, searchCommand } from '../palette/commands'
  import { menuItems, showKeys } from '../palette/keys'
  import { getProject } from '../project/project.svelte'
  import { EmptyState, IconButton, Menu } from '../ui'
  import { viewsFor } from '../views/views'
  import { capital, count } from '../wording'
  import BinderTree from './BinderTree.svelte'
  import { creatableKinds, kindIcons } from './kinds'
  import { getNoteActions } from './note-actions.svelte'

  let { end }: { end: Snippet } = $props()
  const project = getProject()
  const actions = getNoteActions()

  const search = searchCommand(project)
  const views = $derived(
    viewsFor(project.access).map(({ id, label, icon }) => ({
      label,
      icon,
      onselect: () => project.openView(id, { where: 'tab' }),
    })),
  )
  const newNotes = creatableKinds.map((kinds) =>
    kinds.map((kind) => ({
      label: capital(kind),
      icon: kindIcons[kind],
      onselect: () => actions.create(kind),
    })),
  )
</script>

<div class="bar row">
  <Menu groups={[menuItems(projectCommands(project)), ...accountMenu(() => project.showSettings('account'))]}>
    {#snippet trigger(props)}
      <button {...props} class="project row">
        <span class="truncate">{project.title}</span><ChevronDown size={14} />
      </button>
    {/snippet}
  </Menu>
  {#if project.may('note.create')}
    <Menu groups={newNotes}>
      {#snippet trigger(props)}<IconButton {...props} icon={Plus} label="New note" />{/snippet}
    </Menu>
  {/if}
  {@render end()}
</div>

<div class="ways row">
  <button class="row" title="{search.label} ({showKeys(search.keys ?? '')})" onclick={search.run}>
    <search.icon size={14} />Search
  </button>
  <Menu groups={[views]}>
    {#snippet trigger(props)}
      <button {...props} class="row"><LayoutGrid size={14} />Story views</button>
    {/snippet}
  </Menu>
</div>

<div class="notes">
  {#if project.story.binder.length > 0}
    <BinderTree />
  {:else}
    <EmptyState title="No notes yet">
      {project.may('note.create')
        ? 'Add chapters, scenes and characters with the + above.'
        : 'They will appear here as they are written.'}
    </EmptyState>
  {/if}
</div>

<div class="bar foot row">
  <p class="hint truncate">{count(project.totalWords(null), 'word')} in all</p>
  {#if project.may('note.restore')}
    <IconButton icon={Trash} label="Trash" onclick={() => (project.dialog = { name: 'trash' })} />
  {/if}
  <IconButton icon={Settings} label="Settings" onclick={() => project.showSettings()} />
</div>

<style>
  .bar {
    flex: none;
    gap: 2px;
    height: var(--bar);
    padding-inline: var(--space-2);
  }

  .project {
    gap: var(--space-1);
    min-width: 0;
    height: var(--control);
    margin-right: auto;
    padding-inline: var(--space-2);
    border-radius: var(--radius);
    font: 600 0.9375rem var(--font-book);
  }

  .project:hover {
    background: var(--hover);
  }

  .ways {
    gap: var(--space-1);
    padding: 0 var(--space-2) var(--space-2);
  }

  .ways button {
    flex: 1 1 auto;
    justify-content: center;
    gap: 0.375rem;
    height: var(--control-sm);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    color: var(--ink-soft);
    font-size: var(--text-sm);
    white-space: nowrap;
  }

  .ways button:is(:hover, [data-state='open']) {
    background: var(--hover);
  }

  .notes {
    flex: 1;
    padding: var(--space-1) var(--space-2) 0;
    overflow-y: auto;
  }

  .foot {
    border-top: 1px solid var(--line);
  }

  .foot p {
    flex: 1;
    padding-left: var(--space-2);
    font-size: var(--text-xs);
  }
</style>
