<script lang="ts">
  import type { Snippet } from 'svelte'
  import ChatPanel from '../chat/ChatPanel.svelte'
  import Details from '../details/Details.svelte'
  import Suggestions from '../editor/Suggestions.svelte'
  import { getProject } from '../project/project.svelte'
  import AiOffer from '../settings/AiOffer.svelte'
  import { EmptyState, Tabs } from '../ui'
  import Versions from '../versions/Versions.svelte'
  import { capital } from '../wording'

  let { end }: { end: Snippet } = $props()
  const project = getProject()

  const allTabs = ['chat', 'suggestions', 'details', 'versions'] as const
  const tabs = $derived(
    allTabs.filter((id) => id !== 'chat' || project.canUseAi).map((id) => ({ id, label: capital(id) })),
  )
  let tab: (typeof allTabs)[number] = $derived(project.canUseAi ? 'chat' : 'details')
</script>

<Tabs label="Sidebar" {tabs} bind:value={tab} {end}>
  {#snippet panel(id, shown)}
    {#if id === 'chat'}
      <ChatPanel />
    {:else if shown && project.openNoteId}
      {#key project.openNoteId}
        {#if id === 'suggestions'}
          <Suggestions />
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
