<script lang="ts">
  import { canManage } from '@inkwarden/protocol/rules'
  import { api } from '../api'
  import ModuleSwitch from '../branching/ModuleSwitch.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button } from '../ui'
  import { capital, roleRights } from '../wording'
  import DeleteProject from './DeleteProject.svelte'
  import NameForm from './NameForm.svelte'

  const project = getProject()
  const { role } = $derived(project.access)
  const locked = $derived(project.story.binder.filter(({ note }) => note.locked))
  let deleting = $state(false)

  async function rename(title: string): Promise<void> {
    await api('PATCH /api/projects/:project', { params: { project: project.id }, body: { title } })
    await project.refresh()
  }

  function leaveFor(name: 'export' | 'shortcuts'): void {
    project.settings = undefined
    project.dialog = { name }
  }
</script>

{#if canManage(role)}
  <section><NameForm label="Project title" value={project.title} onsave={rename} /></section>
  <section class="stack"><ModuleSwitch /></section>
{/if}

<section>
  <h3>Your role</h3>
  <p class="hint">{capital(role)}. {roleRights[role]}</p>
</section>

<section>
  <h3>Locked notes</h3>
  <p class="hint">
    {#if locked.length > 0}
      {locked.map(({ note }) => note.title).join(' · ')}
    {:else}
      None. An owner or admin can lock a note from its menu in the binder, so that nobody can change it.
    {/if}
  </p>
</section>

<section class="row">
  <Button onclick={() => leaveFor('export')}>Export…</Button>
  <Button onclick={() => leaveFor('shortcuts')}>Keyboard shortcuts</Button>
  {#if canManage(role)}
    <Button variant="danger" onclick={() => (deleting = true)}>Delete this project…</Button>
  {/if}
</section>

{#if deleting}<DeleteProject id={project.id} title={project.title} onclose={() => (deleting = false)} />{/if}

<style>
  h3 {
    margin-bottom: var(--space-1);
  }

  p {
    overflow-wrap: anywhere;
  }

  .row {
    flex-wrap: wrap;
  }
</style>
