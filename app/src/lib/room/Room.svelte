<script lang="ts">
  import { page } from '$app/state'
  import { mainBranch, type Person, type ProjectState } from '@inkwarden/protocol'
  import { canEdit } from '@inkwarden/protocol/rules'
  import X from '@lucide/svelte/icons/x'
  import { onMount, untrack } from 'svelte'
  import DeadEnd from '../account/DeadEnd.svelte'
  import { session } from '../account/session.svelte'
  import ImportOffer from '../bible/ImportOffer.svelte'
  import Binder from '../binder/Binder.svelte'
  import { NoteActions, setNoteActions } from '../binder/note-actions.svelte'
  import BranchBar from '../desk/BranchBar.svelte'
  import { Jobs } from '../jobs/jobs.svelte'
  import { paletteCommand, roomCommands } from '../palette/commands'
  import { commandFor } from '../palette/keys'
  import { chatTab } from '../project/layout'
  import { Project, setProject } from '../project/project.svelte'
  import { IconButton, toast, toastError } from '../ui'
  import Pages from './Pages.svelte'
  import Pane from './Pane.svelte'
  import RoomDialogs from './RoomDialogs.svelte'
  import Sidebar from './Sidebar.svelte'
  import { faceOf } from './tab-faces'
  import TopBar from './TopBar.svelte'

  let { initial, person }: { initial: ProjectState; person: Person } = $props()
  const project = setProject(untrack(() => new Project(initial, person)))
  const actions = setNoteActions(new NoteActions(project))
  const { panes, tabs } = project
  const face = $derived(tabs.active && faceOf(project, tabs.active))

  onMount(() => {
    const linked = project.sessionId || (project.chatId && project.canUseAi)
    if (linked && !panes.narrow && !tabs.all.includes(chatTab)) project.showSidebar('chat')
  })

  $effect(() => {
    if (!project.lost) return project.follow()
    if (project.lost.code === 'unauthenticated') session.load().catch(toastError)
    else if (project.onBranch) untrack(leaveBranch)
  })

  const recordCount = $derived(project.story.records.size)
  $effect(() => {
    void recordCount
    if (project.onBranch) return
    const has = (id: string): boolean => project.story.records.has(id)
    import('../editor/sync/cache')
      .then((cache) => cache.forgetDeletedNotes(person.id, project.id, has, () => project.refresh()))
      // A browser that allows no storage has nothing to forget.
      .catch(() => {})
  })

  function leaveBranch(): void {
    const jobs = Jobs.of(project)
    if (jobs.closing !== project.branchId) {
      const demoted = project.lost?.code === 'forbidden'
      toast(`${demoted ? project.lost?.message : 'The branch has been merged or discarded.'} This is main.`)
    }
    void project.goTo(mainBranch, { sessionId: jobs.sessionOn(project.branchId)?.id })
  }

  $effect.pre(() => {
    void page.url
    untrack(() => tabs.followAddress((id) => project.story.has(id)))
  })

  // A missing note keeps the active tab, to say that it is missing.
  $effect(() => {
    const gone = tabs.all.filter(
      (tab) => !faceOf(project, tab) && (tab !== tabs.active || tab.startsWith('view:')),
    )
    if (gone.length > 0) untrack(() => tabs.close(...gone))
  })

  // With no tab to return to, the room opens at the start of the story.
  $effect(() => {
    if (tabs.active) return
    const start = project.story.scenes[0] ?? project.story.binder[0]?.note
    if (start) untrack(() => tabs.show(`note:${start.id}`, 'here', { replace: true }))
  })

  function press(event: KeyboardEvent): void {
    if (event.isComposing) return
    const chord = event.ctrlKey || event.metaKey || event.altKey
    if (chord && !event.defaultPrevented && !project.lost) {
      const command = commandFor(event, [paletteCommand(project), ...roomCommands(project, actions)])
      if (command) event.preventDefault()
      if (!document.querySelector('[data-dialog-content]')) command?.run()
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
  <title
    >{[face?.label, project.onBranch && 'Branch', project.title, 'Inkwarden']
      .filter(Boolean)
      .join(' · ')}</title
  >
</svelte:head>
<svelte:window onkeydown={press} />

{#snippet close()}
  {#if panes.narrow}<IconButton icon={X} label="Close" onclick={() => panes.closeDrawer()} />{/if}
{/snippet}

{#if project.lost}
  {#if !project.onBranch}<DeadEnd title="This project is no longer open to you" error={project.lost} />{/if}
{:else}
  <div class="room">
    <Pane {panes} side="binder" label="Notes">
      <Binder end={close} />
    </Pane>
    <main class={{ split: project.split }} inert={panes.drawer !== undefined}>
      {#if canEdit(project.access.role)}<BranchBar />{/if}
      <TopBar />
      <ImportOffer />
      <Pages />
    </main>
    <Pane {panes} side="sidebar" label="Sidebar"><Sidebar end={close} /></Pane>
    {#if panes.drawer}<div class="scrim" aria-hidden="true" onclick={() => panes.closeDrawer()}></div>{/if}
  </div>
  <RoomDialogs />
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

  /* The panes beside it give way, as far as their least widths. */
  .split {
    min-width: min(48rem, 100vw - 500px);
  }

  .scrim {
    position: fixed;
    inset: 0;
    z-index: calc(var(--layer-drawer) - 1);
    background: var(--scrim);
  }
</style>
