<script lang="ts">
  import { resolve } from '$app/paths'
  import { canManage } from '@inkwarden/protocol/rules'
  import BookOpen from '@lucide/svelte/icons/book-open'
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import Plus from '@lucide/svelte/icons/plus'
  import { onMount } from 'svelte'
  import { Button, EmptyState, Menu, toastError } from '../ui'
  import { capital } from '../wording'
  import { accountMenu } from './account-menu'
  import NewProject from './NewProject.svelte'
  import { session, type SignedIn } from './session.svelte'
  import Wordmark from './Wordmark.svelte'

  let { person, projects, workspaces }: SignedIn = $props()
  let creating = $state(false)

  onMount(() => void session.load().catch(toastError))
</script>

<svelte:head><title>Projects · Inkwarden</title></svelte:head>

<header class="row">
  <Wordmark />
  <Menu groups={accountMenu(() => {})} align="end">
    {#snippet trigger(props)}
      <Button {...props} variant="ghost">
        <span class="name truncate">{person.name}</span><ChevronDown size={14} />
      </Button>
    {/snippet}
  </Menu>
</header>

<main>
  <div class="row heading">
    <h1>Projects</h1>
    {#if workspaces.length > 0}
      <Button variant="primary" icon={Plus} onclick={() => (creating = true)}>New project</Button>
    {/if}
  </div>

  {#if projects.length > 0}
    <ul class="plain-list">
      {#each projects as { id, title, role, workspaceId } (id)}
        {const workspace = $derived(workspaces.find(({ id }) => id === workspaceId))}
        <li>
          <a href={resolve('/p/[project]', { project: id })}>
            <span class="title">{title}</span>
            <span class="hint">
              {workspace?.name ?? 'Shared with you'}
              {#if !canManage(role)}· {capital(role)}{/if}
            </span>
          </a>
        </li>
      {/each}
    </ul>
  {:else}
    <EmptyState icon={BookOpen} title="No projects yet">
      {workspaces.length > 0
        ? 'Choose New project to start a book.'
        : 'Ask a project’s owner for an invitation link.'}
    </EmptyState>
  {/if}
</main>

{#if creating}<NewProject {workspaces} onclose={() => (creating = false)} />{/if}

<style>
  header,
  .heading {
    justify-content: space-between;
  }

  header {
    padding: var(--space-3) var(--space-3) var(--space-3) var(--space-5);
  }

  .name {
    max-width: 10rem;
  }

  main {
    max-width: 52rem;
    margin-inline: auto;
    padding: 8vh var(--space-5);
  }

  h1 {
    font: 500 var(--text-title) var(--font-book);
  }

  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(9.25rem, 1fr));
    gap: var(--space-5);
    margin-top: var(--space-6);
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
