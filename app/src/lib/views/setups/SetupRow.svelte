<!-- @component A setup in words, and as an arc from its planting to its payoff. -->
<script lang="ts">
  import { getProject } from '../../project/project.svelte'
  import { capital, count } from '../../wording'
  import { getLens } from '../lens.svelte'
  import type { Arc } from './arcs'

  let { arc, scenes, onedit }: { arc: Arc; scenes: number; onedit: () => void } = $props()
  const project = getProject()
  const lens = getLens()
  const { setup, planted, paid } = $derived(arc)
  const backwards = $derived(planted !== undefined && paid !== undefined && paid < planted)
  const since = $derived(setup.state === 'open' && planted !== undefined ? scenes - 1 - planted : 0)
  const share = (place: number): number => (100 * (place + 0.5)) / Math.max(1, scenes)
</script>

{#snippet passage(verb: string, noteId: string | undefined, block: string | undefined)}
  {const note = $derived(lens.story.findNote(noteId))}
  {#if note}
    <span>
      {verb} in
      <button
        class="link"
        onclick={() => project.open(note.id, { where: 'tab', show: block ? { block } : undefined })}
      >
        {note.title}
      </button>
    </span>
  {/if}
{/snippet}

<li class={[setup.state.replace(' ', '-'), setup.importance, { backwards }]}>
  <div>
    <button class="name" onclick={onedit}>{setup.name}</button>
    <p class="hint">
      <span class="state">{capital(setup.state)}{since > 0 ? ` for ${count(since, 'scene')}` : ''}</span>
      {[setup.importance, setup.technique ?? []]
        .flat()
        .map((words) => ` · ${capital(words)}`)
        .join('')}
    </p>
    <p class="hint passages">
      {#if planted === undefined}<span>Not planted yet</span>{/if}
      {@render passage('Planted', setup.plantedIn, setup.plantedBlock)}
      {@render passage('Paid off', setup.paidIn, setup.paidBlock)}
      {#if backwards}<span class="state">The payoff comes first.</span>{/if}
    </p>
  </div>
  <div class="track" aria-hidden="true">
    {#if planted !== undefined && paid !== undefined}
      <span
        class="arc"
        style:left="{share(Math.min(planted, paid))}%"
        style:right="{100 - share(Math.max(planted, paid))}%"
      ></span>
    {:else if planted !== undefined && setup.state === 'open'}
      <span class="arc rising" style:left="{share(planted)}%"></span>
    {/if}
    {#if planted !== undefined}<span class="dot seed" style:left="{share(planted)}%"></span>{/if}
    {#if paid !== undefined}<span class="dot" style:left="{share(paid)}%"></span>{/if}
  </div>
</li>

<style>
  li {
    --colour: var(--warning);
    --stroke: 1.5px;
    display: grid;
    grid-template-columns: var(--columns);
    align-items: center;
    gap: 0 var(--space-4);
    padding-block: var(--space-3);
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  .paid-off {
    --colour: var(--success);
  }

  .dropped {
    --colour: var(--ink-faint);
  }

  .backwards {
    --colour: var(--danger);
  }

  .major {
    --stroke: 3px;
  }

  button {
    min-height: 1.5rem;
    text-align: left;
  }

  .name {
    font: 500 var(--text-lg) / 1.4 var(--font-book);
  }

  .dropped .name {
    color: var(--ink-faint);
    text-decoration: line-through;
  }

  .name:hover,
  .link {
    color: var(--accent);
  }

  .state {
    color: var(--colour);
    font-weight: 500;
  }

  .passages {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    column-gap: var(--space-3);
  }

  .track {
    position: relative;
    height: 2.5rem;
    margin-bottom: var(--space-2);
    border-bottom: 1px solid var(--line-strong);
  }

  .arc {
    position: absolute;
    inset: 0.375rem 0 0;
    margin-inline: calc(var(--stroke) / -2);
    border: var(--stroke) solid var(--colour);
    border-bottom: 0;
    border-radius: 50% 50% 0 0 / 100% 100% 0 0;
  }

  .rising {
    border-style: dashed none none dashed;
    border-radius: 100% 0 0;
  }

  .dot {
    position: absolute;
    bottom: -0.4375rem;
    width: 0.8125rem;
    height: 0.8125rem;
    border: 2px solid var(--colour);
    border-radius: 50%;
    background: var(--colour);
    translate: -50%;
  }

  .seed {
    background: var(--paper);
  }
</style>
