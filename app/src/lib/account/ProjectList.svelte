<script lang="ts">
  import BookOpen from '@lucide/svelte/icons/book-open'
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import FileUp from '@lucide/svelte/icons/file-up'
  import Plus from '@lucide/svelte/icons/plus'
  import Settings from '@lucide/svelte/icons/settings'
  import { onMount } from 'svelte'
  import SampleOffer from '../branching/SampleOffer.svelte'
  import AccountSection from '../settings/AccountSection.svelte'
  import SettingsFrame from '../settings/SettingsFrame.svelte'
  import WorkspaceSection from '../settings/WorkspaceSection.svelte'
  import { dropped, type ChosenFile } from '../transfer/chosen-files'
  import ImportDialog from '../transfer/ImportDialog.svelte'
  import { Button, EmptyState, IconButton, Menu, toastError } from '../ui'
  import { FileDrop } from '../ui/file-drop.svelte'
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
    ...workspaces.map(({ id, name }) => ({
      id,
      label: workspaces.length > 1 ? `Workspace: ${name}` : 'Workspace',
    })),
    { id: 'account', label: 'Account' },
  ])
  let importing: { workspaceId: string; files?: Promise<ChosenFile[]> } | undefined = $state.raw()
  /** Their own workspace comes first, and takes what is dropped. */
  const home = $derived(workspaces[0])
  const drop = new FileDrop(
    (transfer) => home && (importing = { workspaceId: home.id, files: dropped(transfer) }),
  )
  const destinations = $derived(
    workspaces.map(({ id, name }) => ({
      label: `Into ${name}`,
      onselect: () => (importing = { workspaceId: id }),
    })),
  )

  onMount(() => void session.load().catch(toastError))
</script>

<svelte:head><title>Projects · Inkwarden</title></svelte:head>

<div class={['shelf', { over: drop.over }]} {...home && !importing ? drop.handlers : {}}>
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
      {#if destinations.length > 1}
        <Menu groups={[destinations]} align="end">
          {#snippet trigger(props)}<Button {...props} icon={FileUp}>Import</Button>{/snippet}
        </Menu>
      {:else if home}
        <Button icon={FileUp} onclick={destinations[0]?.onselect}>Import</Button>
      {/if}
      {#if home}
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
          ? 'Start a book with New project, or bring your own with Import.'
          : 'Ask a project’s owner for an invitation link.'}
      </EmptyState>
    {/if}
    {#if home}<SampleOffer workspaceId={home.id} />{/if}
    {#if home}<p class="hint drop">
        Drop a manuscript anywhere here to import it: Word, Markdown or plain text.
      </p>{/if}
  </main>
</div>

{#if creating}<NewProject {workspaces} onclose={() => (creating = false)} />{/if}
{#if importing}<ImportDialog {...importing} onclose={() => (importing = undefined)} />{/if}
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
  .shelf {
    min-height: 100dvh;
  }

  .over {
    outline: 2px dashed var(--accent);
    outline-offset: calc(-1 * var(--space-2));
    background: var(--accent-soft);
  }

  .drop {
    margin-top: var(--space-7);
    text-align: center;
  }

  @media (hover: none) {
    .drop {
      display: none;
    }
  }

  .mark,
  h1 {
    flex: 1 0 9rem;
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
