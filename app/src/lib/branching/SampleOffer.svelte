<script lang="ts">
  import Network from '@lucide/svelte/icons/network'
  import { session } from '../account/session.svelte'
  import { api } from '../api'
  import { Button, ErrorNotice, Task } from '../ui'

  let { workspaceId }: { workspaceId: string } = $props()
  const task = new Task()

  async function add(): Promise<void> {
    const params = { workspace: workspaceId }
    await session.enter(
      (await api('POST /api/workspaces/:workspace/samples/branching', { params })).projectId,
    )
  }
</script>

<div>
  <Button variant="ghost" size="sm" icon={Network} busy={task.busy} onclick={() => task.run(add)}>
    Try a sample branching story
  </Button>
</div>
<ErrorNotice error={task.error} />

<style>
  div {
    margin-top: var(--space-5);
    text-align: center;
  }
</style>
