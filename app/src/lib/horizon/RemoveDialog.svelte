<script lang="ts">
  import type { RecordOf } from '@inkwarden/protocol'
  import { getProject } from '../project/project.svelte'
  import { Button, Dialog, ErrorNotice, Task } from '../ui'
  import { removeRecord } from '../views/records'
  import { count } from '../wording'
  import { notesByRelease } from './revealed'

  let { release, onclose }: { release: RecordOf<'release'>; onclose: () => void } = $props()
  const project = getProject()
  const task = new Task()

  /** Where its notes would go: one that named it falls back on its ancestors' release, which may be earlier. */
  const impact = $derived.by(() => {
    const { story } = project
    const moved = new Set(
      notesByRelease(story)
        .get(release.id)
        ?.map(({ id }) => id),
    )
    return [...notesByRelease(story.with([{ id: release.id, data: null }]))].flatMap(([id, notes]) => {
      const affected = notes.filter((note) => moved.has(note.id)).length
      const fate = id
        ? `be revealed by “${story.find('release', id)?.title}”`
        : 'have no release, and be hidden'
      return affected > 0 ? `${count(affected, 'note')} will ${fate}.` : []
    })
  })

  async function remove(): Promise<void> {
    if (await task.run(() => removeRecord(project, release.id))) onclose()
  }
</script>

<Dialog title="Remove “{release.title}”?" {onclose}>
  <p>No note is deleted.</p>
  <ul>
    {#each impact as sentence (sentence)}<li>{sentence}</li>{/each}
    <li>Paragraphs held back for it stay hidden as of every release.</li>
    {#if project.canUseAi}<li>Chats that were started as of it cannot go on.</li>{/if}
  </ul>
  <ErrorNotice error={task.error} />
  {#snippet actions()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="danger" busy={task.busy} onclick={remove}>Remove</Button>
  {/snippet}
</Dialog>

<style>
  ul {
    margin: 0;
    padding-left: 1.2em;
    list-style: disc;
    color: var(--ink-soft);
  }
</style>
