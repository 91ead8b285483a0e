<script lang="ts">
  import { getProject } from '../project/project.svelte'
  import JobCard from './JobCard.svelte'
  import { Jobs } from './jobs.svelte'

  /** `onleave` is called when a button here has gone away with the focus. */
  let { onleave }: { onleave: () => void } = $props()
  const jobs = Jobs.of(getProject())
</script>

{#if jobs.long.length > 0}
  <section class="stack" aria-label="Jobs">
    {#each jobs.long as job (job.id)}<JobCard {job} {onleave} />{/each}
  </section>
{/if}

<style>
  section {
    --gap: var(--space-2);
    position: relative;
    flex: none;
    max-height: 50%;
    padding: var(--space-2) var(--margin);
    overflow-y: auto;
    border-top: 1px solid var(--line);
  }
</style>
