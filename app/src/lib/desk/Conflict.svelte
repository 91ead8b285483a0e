<!-- @component What main and the branch each have, side by side. In text, each side's own words are marked. -->
<script lang="ts">
  import { sides, type DiffPart, type MergeConflict, type Side } from '@inkwarden/protocol'
  import { Diff } from '../ui'
  import { compareWords } from '../versions/compare'

  interface Props {
    conflict: MergeConflict
    choice: Side | undefined
    onchoose: (side: Side) => void
  }

  let { conflict, choice, onchoose }: Props = $props()
  const id = $props.id()
  const labels = { main: 'Keep main’s', branch: 'Take the branch’s' }

  function partsOf(side: Side): DiffPart[] {
    const { base, [side]: text } = conflict
    if (conflict.about !== 'text' || base === undefined) return [{ kind: 'same', text }]
    return compareWords([base], [text])
  }
</script>

<fieldset>
  <legend>{conflict.subject}: {conflict.about}</legend>
  <div class="sides">
    {#each sides as side (side)}
      {const offered = $derived(conflict.sides.includes(side))}
      <div class={['side', { offered }]}>
        <label class="row">
          <input
            type="radio"
            name={id}
            checked={choice === side}
            disabled={!offered}
            aria-describedby="{id}-{side}"
            onchange={() => onchoose(side)}
          />
          {labels[side]}
        </label>
        <div id="{id}-{side}">
          {#if conflict[side] || conflict.base}<Diff parts={partsOf(side)} />{:else}<p class="hint">
              Nothing
            </p>{/if}
        </div>
      </div>
    {/each}
  </div>
</fieldset>

<style>
  fieldset {
    margin: 0 0 var(--space-2);
  }

  legend {
    padding: 0 0 var(--space-1);
    font-weight: 500;
    overflow-wrap: anywhere;
  }

  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(14rem, 100%), 1fr));
    gap: var(--space-2);
  }

  .side {
    padding: 0 var(--space-3) var(--space-3);
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .offered {
    border-color: var(--line-strong);
    background: var(--raised);
  }

  .side:has(:checked) {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }

  label {
    padding-block: var(--space-2);
    color: var(--ink-soft);
    font-size: var(--text-sm);
  }

  .offered label {
    cursor: pointer;
  }

  input {
    margin: 0;
  }
</style>
