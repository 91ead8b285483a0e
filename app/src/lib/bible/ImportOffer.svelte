<!-- @component Offers the story bible for an imported book that has no cast. It waits until AI is turned on. -->
<script lang="ts">
  import { Jobs } from '../jobs/jobs.svelte'
  import { Preference } from '../preference.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, Notice } from '../ui'

  const project = getProject()
  const jobs = Jobs.of(project)
  const declined = new Preference(`bible-declined:${project.id}`, false)
  const wanted = $derived.by(() => {
    const tried = jobs.list?.some(({ kind }) => kind === 'bible') ?? true
    if (!project.canUseAi || declined.value || tried) return false
    const notes = project.story.all('note')
    return (
      notes.some(({ kind, origin }) => origin === 'import' && (kind === 'chapter' || kind === 'scene')) &&
      !notes.some(({ kind }) => kind === 'character')
    )
  })
</script>

{#if wanted && !project.panes.focused}
  <div class="offer">
    <Notice>
      Have the model find this book’s characters, places and dates, so that its continuity can be checked.
      {#snippet actions()}
        <Button size="sm" onclick={() => (project.dialog = { name: 'bible' })}>Build the story bible</Button>
        <Button size="sm" variant="ghost" onclick={() => (declined.value = true)}>No thanks</Button>
      {/snippet}
    </Notice>
  </div>
{/if}

<style>
  .offer {
    padding: var(--space-2) var(--space-3);
  }
</style>
