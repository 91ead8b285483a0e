<script lang="ts">
  import { describeCoverage } from '@inkwarden/protocol'
  import ListChecks from '@lucide/svelte/icons/list-checks'
  import { api } from '../api'
  import CoverageOffer from '../bible/CoverageOffer.svelte'
  import { getProject } from '../project/project.svelte'
  import { EmptyState } from '../ui'
  import { getLens } from '../views/lens.svelte'
  import Awaited from './Awaited.svelte'
  import Coverage from './Coverage.svelte'
  import Findings from './Findings.svelte'
  import { Live } from './live.svelte'
  import Mentions from './Mentions.svelte'

  const project = getProject()
  const lens = getLens()
  const id = $props.id()
  const live = new Live(project, (asked) => api('GET /api/projects/:project/continuity', asked))
  const dates = $derived(live.value?.coverage.find(({ measure }) => measure === 'date'))
</script>

<div class="view">
  <div class="columns">
    <div class="findings">
      <Awaited {live} waiting="Checking the story">
        {#snippet children(report)}
          {#if report.findings.length > 0}
            <Findings {report} />
          {:else if dates?.total}
            <EmptyState icon={ListChecks} title="Nothing found">
              The checks go by dates, places and links, not by the prose. {describeCoverage(dates)}.
            </EmptyState>
          {:else}
            <EmptyState icon={ListChecks} title="No scenes to check">
              {lens.partial
                ? 'None is revealed by this release. Choose a later one.'
                : 'Add a scene in the binder, then give it a date, a location and a viewpoint in Details.'}
            </EmptyState>
          {/if}
        {/snippet}
      </Awaited>
    </div>
    <div class="beside stack">
      {#if live.value?.coverage.some(({ total }) => total > 0)}
        <section aria-labelledby="{id}-coverage">
          <h2 id="{id}-coverage">Coverage</h2>
          <Coverage coverage={live.value.coverage} />
          <CoverageOffer />
        </section>
      {/if}
      <section aria-labelledby="{id}-mentions" tabindex="-1">
        <h2 id="{id}-mentions">Unlinked mentions</h2>
        <Mentions />
      </section>
    </div>
  </div>
</div>

<style>
  .view {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    container-type: inline-size;
  }

  .columns {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-6) var(--space-7);
    max-width: 68rem;
    margin-inline: auto;
    padding: var(--space-5) clamp(var(--space-4), 4cqw, var(--space-6)) var(--space-7);
  }

  @container (min-width: 52rem) {
    .columns {
      grid-template-columns: minmax(0, 1fr) 22rem;
    }
  }

  .findings {
    --gap: var(--space-5);
  }

  .beside {
    --gap: var(--space-6);
  }

  section {
    --gap: var(--space-2);
    outline: none;
  }

  h2 {
    margin-bottom: var(--space-2);
  }
</style>
