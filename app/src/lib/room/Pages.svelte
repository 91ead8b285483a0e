<!--
@component
What the tabs hold. A page stays mounted from when it is first shown until its tab closes, so that it keeps its
scroll position, its caret and its undo history.
-->
<script lang="ts">
  import { untrack } from 'svelte'
  import AgentPanel from '../chat/AgentPanel.svelte'
  import { chatTab, subjectOf, type Tab } from '../project/layout'
  import { splitShares } from '../project/panes.svelte'
  import { getProject } from '../project/project.svelte'
  import StoryView from '../views/StoryView.svelte'
  import NoNote from './NoNote.svelte'
  import NotePage from './NotePage.svelte'
  import Splitter from './Splitter.svelte'
  import { viewIn } from './tab-faces'

  const project = getProject()
  const { panes, tabs } = project
  const shown = $derived(project.split ? tabs.layout.groups.map(({ active }) => active) : [tabs.active])
  const active = $derived(tabs.active)
  let earlier: Tab[] = []
  const mounted = $derived((earlier = tabs.all.filter((tab) => shown.includes(tab) || earlier.includes(tab))))
  let pages: HTMLElement

  function enter(tab: Tab): void {
    if (tab !== tabs.active) void tabs.show(tab, 'here', { replace: true })
  }

  function shareAt(clientX: number): number {
    const { left, width } = pages.getBoundingClientRect()
    return (100 * (clientX - left)) / width
  }

  // The keyboard follows the active tab, unless it is at work outside the pages.
  let arrived = false
  $effect(() => {
    const page = document.getElementById(`page-${active}`)
    const focus = document.activeElement
    if (arrived && !page?.contains(focus) && (focus === document.body || pages.contains(focus)))
      untrack(() =>
        (page?.querySelector<HTMLElement>('.ProseMirror') ?? page)?.focus({ preventScroll: true }),
      )
    arrived ||= active !== undefined
  })
</script>

<div class="pages" bind:this={pages} style:--share="{panes.share.value}%">
  {#each mounted as tab (tab)}
    {const note = $derived(project.story.findNote(subjectOf(tab, 'note')))}
    {const view = $derived(viewIn(project, tab))}
    <div
      id="page-{tab}"
      role="tabpanel"
      aria-labelledby="tab-{tab}"
      tabindex="-1"
      class={['page', { left: project.split && tab === shown[0] }]}
      hidden={!shown.includes(tab)}
      onfocusin={() => enter(tab)}
      onpointerdowncapture={() => enter(tab)}
    >
      {#if note}
        <NotePage noteId={note.id} />
      {:else if view}
        <StoryView view={view.id} />
      {:else if tab === chatTab && project.canUseAi}
        <h1 class="visually-hidden">Chat</h1>
        <div class="chat"><AgentPanel /></div>
      {:else}
        <NoNote noteId={subjectOf(tab, 'note')} />
      {/if}
    </div>
  {:else}
    <div class="page"><NoNote /></div>
  {/each}
  {#if project.split}
    <div class="seam">
      <Splitter
        label="Resize the split"
        controls="page-{shown[0]}"
        edge="right"
        range={splitShares}
        step={2}
        valueAt={shareAt}
        bind:value={panes.share.value}
      />
    </div>
  {/if}
</div>

<style>
  .pages {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
  }

  .page {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    outline: none;
  }

  .left {
    flex: 0 0 var(--share);
    border-right: 1px solid var(--line);
  }

  .seam {
    position: absolute;
    inset-block: 0;
    left: var(--share);
  }

  .chat {
    flex: 1;
    width: min(100%, 48rem);
    min-height: 0;
    margin-inline: auto;
  }
</style>
