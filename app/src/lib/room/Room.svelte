<script lang="ts">
  import { page } from '$app/state'
  import type { Person, ProjectState } from '@inkwarden/protocol'
  import X from '@lucide/svelte/icons/x'
  import { onMount, untrack } from 'svelte'
  import DeadEnd from '../account/DeadEnd.svelte'
  import { session } from '../account/session.svelte'
  import Binder from '../binder/Binder.svelte'
  import { NoteActions, setNoteActions } from '../binder/note-actions.svelte'
  import { Project, setProject } from '../project/project.svelte'
  import SettingsDialog from '../settings/SettingsDialog.svelte'
  import { IconButton, toastError } from '../ui'
  import Page from './Page.svelte'
  import PageBar from './PageBar.svelte'
  import Pane from './Pane.svelte'
  import Sidebar from './Sidebar.svelte'

  let { initial, person }: { initial: ProjectState; person: Person } = $props()
  const project = setProject(untrack(() => new Project(initial, person)))
  setNoteActions(new NoteActions(project))
  const { panes, tabs } = project

  onMount(() => {
    if (project.chatId && project.canUseAi && !panes.narrow && !panes.shows('sidebar'))
      panes.toggle('sidebar')
  })

  $effect(() => {
    if (!project.lost) return project.follow()
    if (project.lost.code === 'unauthenticated') session.load().catch(toastError)
  })

  $effect.pre(() => {
    void page.url
    untrack(() => tabs.followAddress())
  })

  // With no tab to return to, the room opens at the start of the story.
  $effect(() => {
    if (tabs.active) return
    const start = project.story.scenes[0] ?? project.story.binder[0]?.note
    if (start) untrack(() => tabs.show(`note:${start.id}`, 'here', { replace: true }))
  })

  function press(event: KeyboardEvent): void {
    if (event.isComposing) return
    if (event.key === '.' && (event.ctrlKey || event.metaKey)) {
      event.preventDefault()
      panes.focused = !panes.focused
    }
    // A menu or a dialog claims its Escape by preventing the default. ProseMirror prevents every one.
    const claimed = event.defaultPrevented && !(event.target as HTMLElement).isContentEditable
    if (event.key === 'Escape' && !claimed) {
      panes.focused = false
      panes.closeDrawer()
    }
  }
</script>

<svelte:head>
  <title>{[project.openNote?.title, project.title, 'Inkwarden'].filter(Boolean).join(' · ')}</title>
</svelte:head>
<svelte:window onkeydown={press} />

{#snippet close()}
  {#if panes.narrow}<IconButton icon={X} label="Close" onclick={() => panes.closeDrawer()} />{/if}
{/snippet}

{#if project.lost}
  <DeadEnd title="This project is no longer open to you" error={project.lost} />
{:else}
  <div class="room">
    <Pane {panes} side="binder" label="Notes">
      <Binder onopen={() => panes.closeDrawer()} end={close} />
    </Pane>
    <main inert={panes.drawer !== undefined}>
      <PageBar {panes} />
      <Page />
    </main>
    <Pane {panes} side="sidebar" label="Sidebar"><Sidebar end={close} /></Pane>
    {#if panes.drawer}<div class="scrim" aria-hidden="true" onclick={() => panes.closeDrawer()}></div>{/if}
  </div>
  {#if project.settings}<SettingsDialog />{/if}
{/if}

<style>
  .room {
    display: flex;
    height: 100dvh;
    overflow: clip;
  }

  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: min(26rem, 100vw);
  }

  .scrim {
    position: fixed;
    inset: 0;
    z-index: calc(var(--layer-drawer) - 1);
    background: var(--scrim);
  }
</style>
