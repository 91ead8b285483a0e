<script lang="ts">
  import { limits, type Workspace } from '@inkwarden/protocol'
  import { api } from '../api'
  import { Button, Dialog, ErrorNotice, Field, Task } from '../ui'
  import { session } from './session.svelte'

  let { workspaces, onclose }: { workspaces: Workspace[]; onclose: () => void } = $props()
  let title = $state('')
  let workspace = $derived(workspaces[0]?.id ?? '')
  const task = new Task()
  const form = $props.id()

  function submit(event: SubmitEvent): void {
    event.preventDefault()
    void task.run(async () => {
      const request = { params: { workspace }, body: { title } }
      const { projectId } = await api('POST /api/workspaces/:workspace/projects', request)
      await session.enter(projectId)
    })
  }
</script>

<Dialog title="New project" {onclose}>
  <form id={form} class="stack" onsubmit={submit}>
    <Field label="Title" hint="A working title will do. You can change it later.">
      {#snippet children(control)}
        <input {...control} bind:value={title} required maxlength={limits.title} data-autofocus />
      {/snippet}
    </Field>
    {#if workspaces.length > 1}
      <Field label="Workspace">
        {#snippet children(control)}
          <select {...control} bind:value={workspace}>
            {#each workspaces as { id, name } (id)}<option value={id}>{name}</option>{/each}
          </select>
        {/snippet}
      </Field>
    {/if}
    <ErrorNotice error={task.error} />
  </form>
  {#snippet actions()}
    <Button variant="ghost" onclick={onclose}>Cancel</Button>
    <Button type="submit" {form} variant="primary" busy={task.busy}>Create project</Button>
  {/snippet}
</Dialog>
