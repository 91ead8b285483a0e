<script lang="ts">
  import { goto } from '$app/navigation'
  import { resolve } from '$app/paths'
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import LibraryBig from '@lucide/svelte/icons/library-big'
  import Plus from '@lucide/svelte/icons/plus'
  import Settings from '@lucide/svelte/icons/settings'
  import Trash from '@lucide/svelte/icons/trash-2'
  import type { Snippet } from 'svelte'
  import { accountMenu } from '../account/account-menu'
  import { getProject } from '../project/project.svelte'
  import { EmptyState, IconButton, Menu } from '../ui'
  import { capital, count } from '../wording'
  import BinderTree from './BinderTree.svelte'
  import { creatableKinds, kindIcons } from './kinds'
  import { getNoteActions } from './note-actions.svelte'
  import TrashDialog from './TrashDialog.svelte'

  let { onopen, end }: { onopen: () => void; end: Snippet } = $props()
  const project = getProject()
  const actions = getNoteActions()
  let showTrash = $state(false)

  const allProjects = { label: 'All projects', icon: LibraryBig, onselect: () => goto(resolve('/')) }
  const newNotes = creatableKinds.map((kinds) =>
    kinds.map((kind) => ({
      label: capital(kind),
      icon: kindIcons[kind],
      onselect: () => actions.create(kind),
    })),
  )
</script>

<div class="bar row">
  <Menu groups={[[allProjects], ...accountMenu()]}>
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

<div class="notes">
  {#if project.outline.children(null).length > 0}
    <BinderTree {onopen} />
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
    <IconButton icon={Trash} label="Trash" onclick={() => (showTrash = true)} />
  {/if}
  <IconButton icon={Settings} label="Settings" onclick={() => project.showSettings()} />
</div>

{#if showTrash}<TrashDialog onclose={() => (showTrash = false)} />{/if}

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

  .notes {
    flex: 1;
    padding: var(--space-1) var(--space-2) var(--space-4);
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
