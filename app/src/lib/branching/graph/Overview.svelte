<!-- @component What stands beside the graph while no scene is open: the findings, and the scenes as a list. -->
<script lang="ts">
  import type { ScriptFinding, ScriptScene } from '@inkwarden/protocol'
  import Some from '../../continuity/Some.svelte'
  import { getProject } from '../../project/project.svelte'
  import { matching } from '../../views/fields/picks'
  import { getLens } from '../../views/lens.svelte'
  import Findings from '../Findings.svelte'
  import { Workshop } from '../workshop.svelte'

  interface Props {
    scenes: readonly ScriptScene[]
    findings: readonly ScriptFinding[]
    /** Those of the other chapters. */
    others: readonly ScriptFinding[]
  }

  let { scenes, findings, others }: Props = $props()
  const workshop = Workshop.of(getProject())
  const lens = getLens()
  let query = $state('')
  const picks = $derived(
    scenes.map(({ id, title, entry, ending }) => ({
      id,
      label: title,
      hint: [entry && 'Entry point', ending && 'Ending'].filter(Boolean).join(', '),
    })),
  )
  const found = $derived(query.trim() ? matching(picks, query) : picks)
</script>

<section aria-label="Findings">
  <h2>Findings</h2>
  {#if findings.length > 0}<Findings {findings} />{:else if lens.partial}<p class="hint">
      Choose “The whole story” above to see findings and to edit.
    </p>{:else}<p class="hint">None in this chapter.</p>{/if}
  {#if others.length > 0}
    <h3 class="hint">In other chapters</h3>
    <Findings findings={others} />
  {/if}
</section>

<section aria-label="Scenes">
  <h2>Scenes</h2>
  {#if scenes.length > 8}
    <input type="search" aria-label="Find a scene" placeholder="Find a scene…" bind:value={query} />
  {/if}
  <Some items={found} key={({ id }) => id} first={30}>
    {#snippet row({ id, label, hint })}
      <button class="row" onclick={() => workshop.show({ scene: id })}>
        <span class="truncate">{label}</span><span class="hint">{hint}</span>
      </button>
    {/snippet}
  </Some>
  {#if found.length === 0}<p class="hint">No scene has that name.</p>{/if}
</section>

<style>
  section {
    --control: var(--control-sm);
    padding: var(--space-3) var(--space-2) 0;
    font-size: var(--text-sm);
  }

  h2,
  h3,
  p {
    padding: var(--space-1) var(--space-2);
  }

  input {
    margin-block: var(--space-1);
  }

  button {
    justify-content: space-between;
    width: 100%;
    min-height: var(--control-sm);
    padding-inline: var(--space-2);
    border-radius: var(--radius);
  }

  button:hover {
    background: var(--hover);
  }

  button .hint {
    flex: none;
    font-size: var(--text-xs);
  }
</style>
