<script lang="ts">
  import { briefTitle, isBrief, newId } from '@inkwarden/protocol'
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice, Notice, Task } from '../ui'

  const project = getProject()
  const task = new Task()
  const missing = $derived(!project.story.children(null).some(isBrief))

  /** Headings only: the brief goes with every run, and a model would take hints under them for the writer's own. */
  const template = [
    'Premise',
    'Voice',
    'Tense and viewpoint',
    'World rules',
    'What to avoid',
    'How to work with me',
  ]
    .map((heading) => `## ${heading}\n\n…`)
    .join('\n\n')

  async function create(): Promise<void> {
    const note = newId()
    const before = project.story.children(null)[0]?.id
    const fields = { kind: 'note', title: briefTitle } as const
    await project.send([{ type: 'note.create', note, parent: null, before, fields, text: template }])
    await project.open(note)
  }
</script>

{#if missing}
  <Notice>
    A story brief tells the agent your premise, voice and rules. It goes with every message.
    {#snippet actions()}
      <Button size="sm" busy={task.busy} onclick={() => task.run(create)}>Create a story brief</Button>
    {/snippet}
  </Notice>
{/if}
<ErrorNotice error={task.error} />
