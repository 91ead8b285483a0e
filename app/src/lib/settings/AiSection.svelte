<script lang="ts">
  import { canManage } from '@inkwarden/protocol/rules'
  import { api } from '../api'
  import ImageSettings from '../images/ImageSettings.svelte'
  import ModelSettings from '../models/ModelSettings.svelte'
  import { getProject } from '../project/project.svelte'
  import { ErrorNotice, Switch, Task } from '../ui'
  import ConnectionsLink from './ConnectionsLink.svelte'
  import WorkspaceAi from './WorkspaceAi.svelte'

  const project = getProject()
  const { role, switches } = $derived(project.access)
  const params = { workspace: project.workspaceId, project: project.id }
  const task = new Task()

  function flip(
    route: 'PATCH /api/workspaces/:workspace' | 'PATCH /api/projects/:project',
    aiEnabled: boolean,
  ) {
    return task.run(async () => {
      await api(route, { params, body: { aiEnabled } })
      await project.refresh()
    })
  }
</script>

{#if canManage(role)}
  <section class="stack">
    <WorkspaceAi
      checked={switches.workspace}
      onchange={(on) => flip('PATCH /api/workspaces/:workspace', on)}
    />
    <Switch
      label="AI agent in this project"
      hint="Any editor’s runs send notes from this project to that editor’s provider. Nothing is sent until someone starts a run."
      checked={switches.project}
      onchange={(on) => flip('PATCH /api/projects/:project', on)}
    />
    <ErrorNotice error={task.error} />
    {#if !project.canUseAi}<p class="hint">With both on, you can choose a model here.</p>{/if}
  </section>
{/if}

{#if project.canUseAi}<section><ModelSettings /></section>
  <section><ImageSettings /></section>
  <ConnectionsLink />{/if}
