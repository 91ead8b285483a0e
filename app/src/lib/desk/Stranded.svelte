<!-- @component Offers typing that never reached a branch which has closed, or a note that a rewind took away. -->
<script lang="ts">
  import { api } from '../api'
  import { whenSaved } from '../editor/saving'
  import { discardCopy, strandedCopies, type StrandedCopy } from '../editor/sync/cache'
  import { Jobs } from '../jobs/jobs.svelte'
  import { getProject } from '../project/project.svelte'
  import StrandedNotice from './StrandedNotice.svelte'

  const project = getProject()
  const jobs = Jobs.of(project)
  let copies: StrandedCopy[] = $state.raw([])
  let looking = Promise.resolve()
  const stand = $derived(jobs.list && `${project.epoch} ${jobs.unmerged.map(({ id }) => id).sort()}`)

  /** The server is asked which branches are open, since a list that is a moment old could lack a new one. */
  async function look(): Promise<void> {
    await whenSaved()
    copies = await strandedCopies(project.person.id, project.id, async () => {
      const open = await api('GET /api/projects/:project/branches', { params: { project: project.id } })
      await project.refresh()
      return ({ branchId, noteId }) =>
        !open.some(({ id }) => id === branchId) ||
        (branchId === project.branchId && !project.story.records.has(noteId))
    })
  }

  $effect(() => {
    // After a failure the caches stay as they are, for the next look.
    if (stand) looking = looking.then(look).catch(() => {})
  })

  async function discard(copy: StrandedCopy): Promise<void> {
    await discardCopy(copy)
    copies = copies.filter(({ id }) => id !== copy.id)
  }
</script>

{#if copies.length > 0}
  <div class="stack">
    {#each copies as copy (copy.id)}<StrandedNotice {copy} ondiscard={() => discard(copy)} />{/each}
  </div>
{/if}

<style>
  div {
    --gap: var(--space-2);
    flex: none;
    max-height: 30dvh;
    overflow-y: auto;
    padding: var(--space-2) var(--space-3);
  }
</style>
