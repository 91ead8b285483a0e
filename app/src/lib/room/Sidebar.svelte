<script lang="ts">
  import { untrack, type Snippet } from 'svelte'
  import AgentPanel from '../chat/AgentPanel.svelte'
  import Comments from '../comments/Comments.svelte'
  import Details from '../details/Details.svelte'
  import { Jobs } from '../jobs/jobs.svelte'
  import { chatTab, subjectOf } from '../project/layout'
  import { sidebarTabs } from '../project/panes.svelte'
  import { getProject } from '../project/project.svelte'
  import AiOffer from '../settings/AiOffer.svelte'
  import { EmptyState, Tabs } from '../ui'
  import Versions from '../versions/Versions.svelte'
  import { capital } from '../wording'

  let { end }: { end: Snippet } = $props()
  const project = getProject()
  const jobs = Jobs.of(project)

  /** With AI off, a branch can still be reviewed, and a merge undone. */
  const deskOnly = $derived(
    !project.canUseAi &&
      project.may('note.create') &&
      jobs.sessions.some(({ branch }) => branch?.state === 'open' || branch?.card),
  )
  const chatHere = $derived(deskOnly || (project.canUseAi && !project.tabs.all.includes(chatTab)))
  const tabs = $derived(
    sidebarTabs
      .filter((id) => id !== 'chat' || chatHere)
      .map((id) => ({ id, label: id === 'chat' && deskOnly ? 'Desk' : capital(id) })),
  )
  const chosen = $derived(project.panes.sidebarTab ?? (deskOnly ? 'details' : 'chat'))
  const tab = $derived(tabs.find(({ id }) => id === chosen)?.id ?? 'details')

  const noteless = $derived(!project.openNoteId && subjectOf(project.tabs.active, 'view') !== undefined)
  // Choosing a tab of the sidebar must not take it from under the hand.
  $effect.pre(() => void (project.panes.vacant = noteless && untrack(() => tab) !== 'chat'))
</script>

<Tabs label="Sidebar" {tabs} bind:value={() => tab, (id) => (project.panes.sidebarTab = id)} {end}>
  {#snippet panel(id, shown)}
    {#if id === 'chat'}
      <AgentPanel />
    {:else if shown && project.openNoteId}
      {#key project.openNoteId}
        {#if id === 'comments'}
          <Comments />
        {:else if id === 'details'}
          <Details noteId={project.openNoteId} />
        {:else}
          <Versions noteId={project.openNoteId} />
        {/if}
      {/key}
    {:else if shown}
      <EmptyState title="No note is open">Choose one in the binder to see its {id}.</EmptyState>
    {/if}
  {/snippet}
</Tabs>
<AiOffer />
