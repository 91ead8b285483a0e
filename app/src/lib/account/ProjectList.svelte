<script lang="ts">
  import BookOpen from '@lucide/svelte/icons/book-open'
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import Plus from '@lucide/svelte/icons/plus'
  import Settings from '@lucide/svelte/icons/settings'
  import { onMount } from 'svelte'
  import AccountSection from '../settings/AccountSection.svelte'
  import SettingsFrame from '../settings/SettingsFrame.svelte'
  import WorkspaceSection from '../settings/WorkspaceSection.svelte'
  import { Button, EmptyState, IconButton, Menu, toastError } from '../ui'
  import { accountMenu } from './account-menu'
  import NewProject from './NewProject.svelte'
  import ProjectCard from './ProjectCard.svelte'
  import { session, type SignedIn } from './session.svelte'
  import Wordmark from './Wordmark.svelte'

  let { person, projects, workspaces }: SignedIn = $props()
  let creating = $state(false)
  /** The section of the settings on show: `account`, or a workspace's id. */
  let settings: string | undefined = $state()
  const sections = $derived([
    ...workspaces.map(({ id, name }) => ({ id, label: workspaces.length > 1 ? name : 'Workspace' })),
    { id: 'account', label: 'Account' },
  ])

  onMount(() => void session.load().catch(toastError))
</script>

<svelte:head><title>Projects · Inkwarden</title></svelte:head>

<header class="row">
  <div class="mark"><Wordmark /></div>
  <IconButton icon={Settings} label="Settings" onclick={() => (settings = sections[0]?.id)} />
  <Menu groups={accountMenu(() => (settings = 'account'))} align="end">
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
      {#each projects as project (project.id)}<ProjectCard {...project} />{/each}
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
{#if settings}
  <SettingsFrame tabs={sections} bind:value={settings}>
    {#snippet section(id)}
      {#if id === 'account'}
        <AccountSection ai={workspaces.some(({ aiEnabled }) => aiEnabled)} />
      {:else}
        <WorkspaceSection workspaceId={id} />
      {/if}
    {/snippet}
  </SettingsFrame>
{/if}

<style>
  .mark,
  h1 {
    flex: 1;
  }

  .heading {
    flex-wrap: wrap;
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
</style>
