<script lang="ts">
  import { api } from '../api'
  import { getProject } from '../project/project.svelte'
  import { ErrorNotice, Switch, Task } from '../ui'

  const project = getProject()
  const task = new Task()

  function flip(branchingEnabled: boolean): Promise<boolean> {
    return task.run(async () => {
      await api('PATCH /api/projects/:project', {
        params: { project: project.id },
        body: { branchingEnabled },
      })
      await project.refresh()
    })
  }
</script>

<Switch
  label="Branching stories"
  hint="Gives each chapter a graph of scenes and choices, which can be played and exported to ink. Turning it off hides them and deletes nothing."
  checked={project.access.switches.branching}
  onchange={flip}
/>
<ErrorNotice error={task.error} />
