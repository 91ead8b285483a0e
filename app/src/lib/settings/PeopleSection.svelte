<script lang="ts">
  import { RoleChoice, type OpenInvitation, type Routes } from '@inkwarden/protocol'
  import { onMount } from 'svelte'
  import { api } from '../api'
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice, Task } from '../ui'
  import { capital, moment } from '../wording'
  import Invite from './Invite.svelte'
  import PeopleList from './PeopleList.svelte'

  const project = getProject()
  const params = { project: project.id }
  const roles = RoleChoice.shape.role.options
  const task = new Task()
  let people: Routes['GET /api/projects/:project/people']['reply'] = $state.raw([])
  let invitations: OpenInvitation[] = $state.raw([])
  /** A link that is on show may be the one revoked, so a revocation takes it away. */
  let revocations = $state(0)

  async function load(): Promise<void> {
    ;[people, invitations] = await Promise.all([
      api('GET /api/projects/:project/people', { params }),
      api('GET /api/projects/:project/invitations', { params }),
    ])
  }

  function setRole(person: string, role: (typeof roles)[number] | null): Promise<void> {
    const request = { params: { ...params, person } }
    const change = role
      ? api('PUT /api/projects/:project/people/:person', { ...request, body: { role } })
      : api('DELETE /api/projects/:project/people/:person', request)
    return change.then(load)
  }

  function revoke(invitation: string): Promise<boolean> {
    revocations++
    const request = { params: { ...params, invitation } }
    return task.run(() => api('DELETE /api/projects/:project/invitations/:invitation', request).finally(load))
  }

  onMount(() => {
    void task.run(load)
    return project.onSignal(({ type }) => type === 'access' && task.run(load))
  })
</script>

{#key revocations}<Invite oninvited={load} />{/key}
<ErrorNotice error={task.error} />

{#if invitations.length > 0}
  <section class="stack">
    <h3>Links not yet used</h3>
    <ul class="plain-list stack">
      {#each invitations as { id, role, invitedBy, expiresAt } (id)}
        <li class="row">
          <div>
            <p>{capital(role)}</p>
            <p class="hint">Made by {invitedBy} · good until {moment(expiresAt)}</p>
          </div>
          <Button size="sm" aria-label="Revoke the {role} link" onclick={() => revoke(id)}>Revoke</Button>
        </li>
      {/each}
    </ul>
  </section>
{/if}

<section class="stack">
  <h3>People with access</h3>
  <PeopleList {people} {roles} onchange={setRole} />
</section>

<style>
  li div {
    flex: 1;
    overflow-wrap: anywhere;
  }
</style>
