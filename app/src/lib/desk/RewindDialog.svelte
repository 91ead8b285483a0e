<script lang="ts">
  import type { Checkpoint } from '@inkwarden/protocol'
  import { api } from '../api'
  import { whenSaved } from '../editor/saving'
  import { Jobs } from '../jobs/jobs.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, Dialog, ErrorNotice, Notice, Task } from '../ui'

  let { branchId, checkpoint, onclose }: { branchId: string; checkpoint: Checkpoint; onclose: () => void } =
    $props()
  const project = getProject()
  const task = new Task()
  /** The hand edits that the server has named. Sending their `state` back agrees to drop them. */
  let dropped: { handEdits: string[]; state: string } | undefined = $state.raw()

  async function rewind(): Promise<void> {
    await whenSaved()
    const reply = await api('POST /api/projects/:project/branches/:branch/rewind', {
      params: { project: project.id, branch: branchId },
      body: { checkpoint: checkpoint.id, confirmed: dropped?.state },
    })
    if (!reply.rewound) return void (dropped = reply)
    await Promise.all([project.refresh(), Jobs.of(project).load()])
    onclose()
  }
</script>

<Dialog title="Rewind the branch?" {onclose}>
  <p>It goes back to how it was at “{checkpoint.name}”. Later phases will be gone for good.</p>
  {#if dropped}
    <Notice tone="warning">
      <p>These edits were made by hand since then, and would go too:</p>
      <ul>
        {#each dropped.handEdits as edit (edit)}<li>{edit}</li>{/each}
      </ul>
    </Notice>
  {/if}
  <ErrorNotice error={task.error} />
  {#snippet actions()}
    <Button variant="ghost" onclick={onclose}>Cancel</Button>
    <!-- The second half of a double click agrees to nothing. -->
    <Button variant="danger" busy={task.busy} onclick={({ detail }) => detail < 2 && task.run(rewind)}>
      {dropped ? 'Drop them and rewind' : 'Rewind'}
    </Button>
  {/snippet}
</Dialog>

<style>
  p {
    overflow-wrap: anywhere;
  }

  ul {
    margin: var(--space-1) 0 0;
    padding-left: 1.2em;
  }
</style>
