<script lang="ts">
  import { canManage } from '@inkwarden/protocol/rules'
  import { getProject, type SettingsSection } from '../project/project.svelte'
  import { Dialog, Tabs } from '../ui'
  import AiSection from './AiSection.svelte'
  import PeopleSection from './PeopleSection.svelte'
  import ProjectSection from './ProjectSection.svelte'

  const project = getProject()
  const manager = $derived(canManage(project.access.role))
  const sections: { id: SettingsSection; label: string; shown: boolean }[] = $derived([
    { id: 'project', label: 'Project', shown: true },
    { id: 'ai', label: 'AI', shown: manager || project.canUseAi },
    { id: 'people', label: 'People', shown: manager },
  ])
</script>

<Dialog title="Settings" size="lg" flush onclose={() => (project.settings = undefined)}>
  <Tabs label="Settings" tabs={sections.filter(({ shown }) => shown)} bind:value={project.settings}>
    {#snippet panel(id, shown)}
      {#if shown}
        <div class="section stack">
          {#if id === 'project'}
            <ProjectSection />
          {:else if id === 'ai'}
            <AiSection />
          {:else}
            <PeopleSection />
          {/if}
        </div>
      {/if}
    {/snippet}
  </Tabs>
</Dialog>

<style>
  .section {
    gap: var(--space-5);
    padding: var(--space-5);
  }

  .section > :global(section + section) {
    padding-top: var(--space-5);
    border-top: 1px solid var(--line);
  }
</style>
