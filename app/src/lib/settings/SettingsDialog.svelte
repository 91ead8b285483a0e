<script lang="ts">
  import { canManage } from '@inkwarden/protocol/rules'
  import { getProject, type SettingsSection } from '../project/project.svelte'
  import AccountSection from './AccountSection.svelte'
  import AiSection from './AiSection.svelte'
  import PeopleSection from './PeopleSection.svelte'
  import ProjectSection from './ProjectSection.svelte'
  import SettingsFrame from './SettingsFrame.svelte'
  import WorkspaceSection from './WorkspaceSection.svelte'

  const project = getProject()
  const manager = $derived(canManage(project.access.role))
  const sections: { id: SettingsSection; label: string; shown: boolean }[] = $derived([
    { id: 'project', label: 'Project', shown: true },
    { id: 'ai', label: 'AI', shown: manager || project.canUseAi },
    { id: 'people', label: 'People', shown: manager },
    { id: 'workspace', label: 'Workspace', shown: manager || project.access.role === 'member' },
    { id: 'account', label: 'Account', shown: true },
  ])
</script>

<SettingsFrame tabs={sections.filter(({ shown }) => shown)} bind:value={project.settings}>
  {#snippet section(id)}
    {#if id === 'project'}
      <ProjectSection />
    {:else if id === 'ai'}
      <AiSection />
    {:else if id === 'people'}
      <PeopleSection />
    {:else if id === 'workspace'}
      <WorkspaceSection workspaceId={project.workspaceId} />
    {:else}
      <AccountSection ai={project.canUseAi} projectId={project.id} />
    {/if}
  {/snippet}
</SettingsFrame>
