<script lang="ts">
  import { setupStates } from '@inkwarden/protocol'
  import Plus from '@lucide/svelte/icons/plus'
  import Sprout from '@lucide/svelte/icons/sprout'
  import { getProject } from '../../project/project.svelte'
  import { Button, EmptyState } from '../../ui'
  import { capital, figure } from '../../wording'
  import RecordDialog from '../fields/RecordDialog.svelte'
  import { getLens } from '../lens.svelte'
  import Vacant from '../Vacant.svelte'
  import ViewBar from '../ViewBar.svelte'
  import { arcsOf, stretchesOf } from './arcs'
  import SetupRow from './SetupRow.svelte'

  const project = getProject()
  const lens = getLens()
  const editable = $derived(project.may('record.update'))
  const labelWidth = 64
  let wanted = $state('')
  let axisWidth = $state(0)
  let editing: { record?: { id: string } } | undefined = $state.raw()

  const arcs = $derived(arcsOf(lens.story))
  const inState = (state: string) => arcs.filter(({ setup }) => !state || setup.state === state)
  const shown = $derived(inState(wanted))
  const scenes = $derived(lens.story.scenes.length)
  const stretches = $derived(stretchesOf(lens.story, Math.max(2, Math.floor(axisWidth / labelWidth))))
</script>

<ViewBar title="Setups">
  {#if editable}<Button size="sm" icon={Plus} onclick={() => (editing = {})}>Add setup</Button>{/if}
  <select aria-label="Setups to show" bind:value={wanted}>
    {#each ['', ...setupStates] as state (state)}
      <option value={state}>{capital(state || 'all')} ({figure(inState(state).length)})</option>
    {/each}
  </select>
</ViewBar>

{#if arcs.length === 0}
  <Vacant icon={Sprout} title="Nothing is planted yet">
    A setup is a promise to the reader: a clue, an omen, a gun on the wall.
    {#if editable}Add one here, or at a paragraph as you write.{/if}
  </Vacant>
{:else if shown.length === 0}
  <EmptyState icon={Sprout} title="No setup is {wanted}">Choose All to see the others.</EmptyState>
{:else}
  <div class="scroller">
    <div class="setups">
      <div class="head" aria-hidden="true">
        <div class="axis" bind:clientWidth={axisWidth}>
          {#each stretches as { title, scenes }, index (index)}
            <p style:flex={scenes} {title}><span>{title}</span></p>
          {/each}
        </div>
      </div>
      <ul class="plain-list" aria-label="Setups">
        {#each shown as arc (arc.setup.id)}
          <SetupRow {arc} {scenes} onedit={() => (editing = { record: arc.setup })} />
        {/each}
      </ul>
    </div>
  </div>
{/if}

{#if editing}<RecordDialog of="setup" {...editing} onclose={() => (editing = undefined)} />{/if}

<style>
  .scroller {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    container-type: inline-size;
  }

  .setups {
    --columns: minmax(0, 1fr);
    padding-inline: var(--space-4);
  }

  @container (width > 40rem) {
    .setups {
      --columns: min(20rem, 40%) minmax(0, 1fr);
    }
  }

  .head {
    position: sticky;
    top: 0;
    z-index: 1;
    display: grid;
    grid-template-columns: var(--columns);
    column-gap: var(--space-4);
    padding-top: var(--space-3);
    border-bottom: 1px solid var(--line);
    background: var(--paper);
  }

  .axis {
    display: flex;
    grid-column: -2;
    color: var(--ink-faint);
    font-size: var(--text-xs);
  }

  p {
    min-width: 0;
    box-shadow: inset 1px 0 var(--line-strong);
  }

  span {
    display: -webkit-box;
    margin: 0 2px var(--space-1) 0.375rem;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
    line-height: 1.3;
  }
</style>
