<!-- @component The variables as they stand at a moment of play. Changing one changes only this reading. -->
<script lang="ts">
  import { unmetVariables, type Play } from '@inkwarden/protocol'
  import type { Value } from '@inkwarden/protocol/rules'
  import { getProject } from '../../project/project.svelte'
  import { getLens } from '../../views/lens.svelte'
  import ValueField from '../library/ValueField.svelte'
  import { variablesFor } from '../scene/parts'

  let { play, onset }: { play: Play; onset: (name: string, value: Value) => void } = $props()
  const project = getProject()
  const prefix = $props.id()
  const lens = getLens()
  const hidden = $derived(lens.partial ? unmetVariables(lens.story).map(({ id }) => id) : [])
  const variables = $derived(variablesFor(lens.story, play.scene.id).filter(({ id }) => !hidden.includes(id)))
</script>

<details open={!project.panes.narrow}>
  <summary>Variables</summary>
  {#each variables as variable (variable.id)}
    {const value = $derived(play.values.get(variable.id) ?? variable.initial)}
    {const changed = $derived(value !== (play.previous?.values.get(variable.id) ?? variable.initial))}
    <div class={{ changed }}>
      <label for="{prefix}-{variable.id}" class="truncate" title={variable.name}>{variable.name}</label>
      <ValueField
        id="{prefix}-{variable.id}"
        type={variable}
        {value}
        onchange={(now) => onset(variable.name, now)}
      />
    </div>
  {/each}
  <p class="hint">
    {variables.length > 0
      ? 'Change one to try another path. The story is not changed.'
      : 'Those that this chapter can use are listed here. It has none yet.'}
  </p>
</details>

<style>
  details {
    --control: var(--control-sm);
    padding: var(--space-2);
    font-size: var(--text-sm);
  }

  summary {
    font-weight: 600;
    cursor: pointer;
  }

  summary,
  p,
  div {
    padding: var(--space-1) var(--space-2);
  }

  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 6.5rem;
    align-items: center;
    gap: var(--space-2);
    border-radius: var(--radius);
  }

  div :global(:is(input, select)) {
    padding-block: 0;
  }

  label {
    font-family: var(--font-mono);
    font-size: var(--text-xs);
  }

  .changed {
    background: var(--accent-soft);
  }

  p {
    font-size: var(--text-xs);
  }
</style>
