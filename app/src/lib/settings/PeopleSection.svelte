<script lang="ts">
  import { RoleChoice, type Routes } from '@inkwarden/protocol'
  import UserMinus from '@lucide/svelte/icons/user-minus'
  import { onMount } from 'svelte'
  import { api } from '../api'
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice, IconButton, Select, Task } from '../ui'
  import { capital } from '../wording'
  import Invite from './Invite.svelte'

  const project = getProject()
  const roles = RoleChoice.shape.role.options
  const task = new Task()
  let people: Routes['GET /api/projects/:project/people']['reply'] = $state.raw([])
  let removing: string | undefined = $state()

  async function load(): Promise<void> {
    people = await api('GET /api/projects/:project/people', { params: { project: project.id } })
  }

  function setRole(person: string, role: (typeof roles)[number]): Promise<boolean> {
    const params = { project: project.id, person }
    return task.run(() =>
      api('PUT /api/projects/:project/people/:person', { params, body: { role } }).then(load),
    )
  }

  function remove(person: string): Promise<boolean> {
    const params = { project: project.id, person }
    return task.run(() => api('DELETE /api/projects/:project/people/:person', { params }).then(load))
  }

  onMount(() => {
    void task.run(load)
    return project.onSignal(({ type }) => type === 'access' && task.run(load))
  })
</script>

<Invite />

<section class="stack">
  <h3>People with access</h3>
  <ErrorNotice error={task.error} />
  <ul class="plain-list stack">
    {#each people as { id, name, email, role } (id)}
      <li class="row">
        <div class="who">
          <p class="truncate">{name}{id === project.person.id ? ' (you)' : ''}</p>
          <p class="hint truncate">{email}</p>
        </div>
        {#if role === 'owner' || id === project.person.id}
          <p class="hint">{capital(role)}</p>
        {:else if removing === id}
          <Button
            size="sm"
            variant="ghost"
            onclick={() => (removing = undefined)}
            {@attach (button) => button.focus()}
          >
            Keep
          </Button>
          <Button size="sm" variant="danger" busy={task.busy} onclick={() => remove(id)}>
            Remove from the {role === 'member' || role === 'admin' ? 'workspace' : 'project'}
          </Button>
        {:else}
          <div class="role">
            <Select
              aria-label="Role of {name}"
              options={roles}
              value={role}
              onchoose={(to) => setRole(id, to)}
            />
          </div>
          <IconButton icon={UserMinus} label="Remove {name}" onclick={() => (removing = id)} />
        {/if}
      </li>
    {/each}
  </ul>
</section>

<style>
  .who {
    flex: 1;
    min-width: 0;
  }

  .role {
    width: 8.5rem;
  }
</style>
