<script lang="ts">
  import { canManage } from '@inkwarden/protocol/rules'
  import { api } from '$lib/api'
  import { getProject } from '$lib/project/project.svelte'
  import { Button, ErrorNotice, Notice, Task } from '$lib/ui'

  let { ondone }: { ondone?: () => void } = $props()

  const project = getProject()
  const task = new Task()
  const body = { aiEnabled: true }

  const turnOn = (): Promise<boolean> =>
    task.run(async () => {
      const { switches } = project.access
      if (!switches.workspace)
        await api('PATCH /api/workspaces/:workspace', { params: { workspace: project.workspaceId }, body })
      if (!switches.project)
        await api('PATCH /api/projects/:project', { params: { project: project.id }, body })
      await project.refresh()
    })
</script>

<p>
  The agent can answer questions about your story, suggest edits and draft scenes. You can undo whatever it
  does. Inkwarden is complete without it.
</p>
<Notice>
  When any editor of this project starts a run, the notes that it reads are sent to that editor’s model
  provider. Nothing is sent until then.
</Notice>
{#if canManage(project.access.role)}
  <p class="hint">
    This turns on AI for {project.access.switches.workspace ? '' : 'the workspace and for '}“{project.title}”.
    You can turn it off again in the settings.
  </p>
  <ErrorNotice error={task.error} />
  <div class="row">
    <Button variant="primary" busy={task.busy} onclick={turnOn}>Turn on AI</Button>
    {#if ondone}<Button variant="ghost" onclick={() => ondone()}>Not now</Button>{/if}
  </div>
{:else}
  <p class="hint">An owner or admin of the workspace can turn AI on for this project.</p>
{/if}
