<script lang="ts">
  import { resolve } from '$app/paths'
  import type { ProjectSummary } from '@inkwarden/protocol'
  import { canManage } from '@inkwarden/protocol/rules'
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import Pencil from '@lucide/svelte/icons/pencil'
  import Trash from '@lucide/svelte/icons/trash-2'
  import { api } from '../api'
  import DeleteProject from '../settings/DeleteProject.svelte'
  import NameForm from '../settings/NameForm.svelte'
  import { Dialog, IconButton, Menu } from '../ui'
  import { capital } from '../wording'
  import { session } from './session.svelte'

  let { id, title, role, workspaceId }: ProjectSummary = $props()
  const workspace = $derived(session.signedIn?.workspaces.find(({ id }) => id === workspaceId))
  let doing: 'rename' | 'delete' | undefined = $state()
  const onclose = () => (doing = undefined)

  const actions = [
    { label: 'Rename…', icon: Pencil, onselect: () => (doing = 'rename') },
    { label: 'Delete…', icon: Trash, danger: true, onselect: () => (doing = 'delete') },
  ]

  async function rename(title: string): Promise<void> {
    await api('PATCH /api/projects/:project', { params: { project: id }, body: { title } })
    await session.load()
    onclose()
  }
</script>

<li>
  <a href={resolve('/p/[project]', { project: id })}>
    <span class="title">{title}</span>
    <span class="hint">
      {workspace?.name ?? 'Shared with you'}
      {#if !canManage(role)}· {capital(role)}{/if}
    </span>
  </a>
  {#if canManage(role)}
    <div class="more">
      <Menu groups={[actions]} align="end">
        {#snippet trigger(props)}<IconButton
            {...props}
            icon={Ellipsis}
            label="Actions for {title}"
          />{/snippet}
      </Menu>
    </div>
  {/if}
</li>

{#if doing === 'rename'}
  <Dialog title="Rename the project" {onclose}>
    <NameForm label="Project title" value={title} autofocus onsave={rename} />
  </Dialog>
{:else if doing === 'delete'}
  <DeleteProject {id} {title} {onclose} />
{/if}

<style>
  li {
    position: relative;
  }

  .more {
    position: absolute;
    right: var(--space-2);
    bottom: var(--space-3);
  }

  .hint {
    padding-right: var(--space-5);
  }

  /* A bound book: a spine on the left, round corners on the right. */
  a {
    display: flex;
    flex-direction: column;
    justify-content: space-between;
    gap: var(--space-4);
    height: 100%;
    min-height: 14.5rem;
    padding: var(--space-5) var(--space-4) var(--space-4);
    border: 1px solid var(--line);
    border-left: 6px solid var(--accent);
    border-radius: 3px var(--radius-lg) var(--radius-lg) 3px;
    background: var(--raised);
    color: inherit;
    overflow-wrap: anywhere;
    text-decoration: none;
    transition: box-shadow 0.15s;
  }

  a:hover {
    box-shadow: var(--shadow);
  }

  .title {
    font: 500 1.1875rem / 1.3 var(--font-book);
  }
</style>
