<script lang="ts">
  import { limits } from '@inkwarden/protocol'
  import { canManage } from '@inkwarden/protocol/rules'
  import { api } from '../api'
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice, Field, Task } from '../ui'
  import { capital, roleRights } from '../wording'

  const project = getProject()
  const { role } = $derived(project.access)
  const task = new Task()
  let title = $derived(project.title)

  const keys = [
    ['Focus mode', 'Ctrl+. or ⌘.'],
    ['Move through the binder', 'Arrows, or type a title'],
    ['Open a note', 'Enter'],
  ]
  const editorKeys = [
    ['Rename a note', 'F2'],
    ['Move a note up or down', 'Alt+↑, Alt+↓'],
    ['Move a note to the trash', 'Delete'],
    ['All actions on a note', 'Shift+F10'],
  ]

  function rename(event: SubmitEvent): void {
    event.preventDefault()
    void task.run(async () => {
      await api('PATCH /api/projects/:project', { params: { project: project.id }, body: { title } })
      await project.refresh()
    })
  }
</script>

{#if canManage(role)}
  <section>
    <form class="stack" onsubmit={rename}>
      <Field label="Project title">
        {#snippet children(control)}
          <div class="row">
            <input {...control} bind:value={title} required maxlength={limits.title} />
            <Button type="submit" busy={task.busy}>Rename</Button>
          </div>
        {/snippet}
      </Field>
      <ErrorNotice error={task.error} />
    </form>
  </section>
{/if}

<section>
  <h3>You</h3>
  <p>{project.person.name} · {project.person.email}</p>
  <p class="hint">{capital(role)}. {roleRights[role]}</p>
</section>

<section>
  <h3>Keyboard</h3>
  <dl>
    {#each project.may('note.create') ? [...keys, ...editorKeys] : keys as [action, key] (action)}
      <dt>{action}</dt>
      <dd class="hint">{key}</dd>
    {/each}
  </dl>
</section>

<style>
  h3 {
    margin-bottom: var(--space-2);
  }

  p {
    overflow-wrap: anywhere;
  }

  dl {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 0.375rem var(--space-4);
    margin: 0;
  }

  dd {
    margin: 0;
    text-align: right;
  }
</style>
