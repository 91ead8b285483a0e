<script lang="ts">
  import { MemberChoice, type Routes, type WorkspaceDetails } from '@inkwarden/protocol'
  import { canManage } from '@inkwarden/protocol/rules'
  import { onMount } from 'svelte'
  import { session } from '../account/session.svelte'
  import { api } from '../api'
  import Meter from '../models/Meter.svelte'
  import { ErrorNotice, Spinner, Task } from '../ui'
  import { size } from '../wording'
  import NameForm from './NameForm.svelte'
  import PeopleList from './PeopleList.svelte'
  import WorkspaceAi from './WorkspaceAi.svelte'

  let { workspaceId }: { workspaceId: string } = $props()
  const params = $derived({ workspace: workspaceId })
  const roles = MemberChoice.shape.role.options
  const task = new Task()
  let workspace: WorkspaceDetails | undefined = $state.raw()
  const role = $derived(workspace?.members.find(({ id }) => id === session.signedIn?.person.id)?.role)
  const manager = $derived(role !== undefined && canManage(role))

  async function load(): Promise<void> {
    workspace = await api('GET /api/workspaces/:workspace', { params })
  }

  async function change(body: Routes['PATCH /api/workspaces/:workspace']['body']): Promise<void> {
    await api('PATCH /api/workspaces/:workspace', { params, body })
    await Promise.all([load(), session.load()])
  }

  function setRole(person: string, to: (typeof roles)[number] | null): Promise<void> {
    const request = { params: { ...params, person } }
    const changed = to
      ? api('PUT /api/workspaces/:workspace/members/:person', { ...request, body: { role: to } })
      : api('DELETE /api/workspaces/:workspace/members/:person', request)
    return changed.then(load)
  }

  onMount(() => void task.run(load))
</script>

<ErrorNotice error={task.error} />
{#if workspace}
  {const { name, aiEnabled, members, storage, storageQuota } = $derived(workspace)}
  {const used = $derived(storage.versions + storage.assets)}
  {#if manager}
    <section class="stack">
      <NameForm label="Workspace name" value={name} onsave={(name) => change({ name })} />
      <WorkspaceAi checked={aiEnabled} onchange={(aiEnabled) => task.run(() => change({ aiEnabled }))} />
    </section>
  {/if}

  <section class="stack">
    <div>
      <h3>Members of {name}</h3>
      <p class="hint">
        They can write in every project here.
        {#if manager}To add one, choose Share in any project’s menu and invite them as a member.{/if}
      </p>
    </div>
    <PeopleList people={members} roles={manager ? roles : []} onchange={setRole} />
  </section>

  <section>
    <h3>Storage</h3>
    {#if storageQuota === null}
      <p>{size(used)} used, with no limit</p>
    {:else}
      <p>{size(used)} of {size(storageQuota)} used</p>
      <Meter label="Storage used" share={used < storageQuota ? used / storageQuota : 1} />
    {/if}
    <p class="hint">
      {size(storage.versions)} in versions and {size(storage.assets)} in pictures.
      {#if storageQuota !== null}
        When it is full, you can still write and export. To make room, delete versions or empty the trash.
      {/if}
    </p>
  </section>
{:else if task.busy}
  <Spinner label="Loading the workspace" />
{/if}

<style>
  h3 {
    margin-bottom: var(--space-1);
    overflow-wrap: anywhere;
  }
</style>
