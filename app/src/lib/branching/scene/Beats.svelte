<script lang="ts">
  import CornerDownLeft from '@lucide/svelte/icons/corner-down-left'
  import Plus from '@lucide/svelte/icons/plus'
  import Variable from '@lucide/svelte/icons/variable'
  import Volume from '@lucide/svelte/icons/volume-2'
  import AssetPicker from '../../assets/AssetPicker.svelte'
  import { Button } from '../../ui'
  import { getLens } from '../../views/lens.svelte'
  import { getEditing } from './editing'
  import PartRow from './PartRow.svelte'
  import { isBlank, isGarbled, isSpoken, lackOf, type Beat } from './parts'
  import Problem from './Problem.svelte'
  import SetBeat from './SetBeat.svelte'
  import SpokenBeat from './SpokenBeat.svelte'

  let { scene }: { scene: string } = $props()
  const lens = getLens()
  const editing = getEditing()
  const { drafts } = editing
  const beats = $derived(drafts.list('beat', scene, lens))

  function add(kind: Beat['kind'], at = beats.length): void {
    const before = beats[at - 1]
    const spare = before && isBlank(before) && isSpoken(before)
    if (spare) drafts.edit(before, { kind, text: undefined, speaker: undefined })
    editing.focus(spare ? before.id : drafts.insert(beats, at, [{ type: 'beat', scene, kind }])[0])
  }

  const kinds = [
    { kind: 'narration', label: 'Add a beat', icon: Plus },
    { kind: 'set', label: 'Set a variable', icon: Variable },
    { kind: 'sound', label: 'Play a sound', icon: Volume },
  ] as const
</script>

<ol class="plain-list">
  {#each beats as beat, at (beat.id)}
    <PartRow
      list={beats}
      {at}
      name="Beat {at + 1}"
      more={kinds.map(({ kind, label, icon }) => ({
        label: `${label} below`,
        icon: kind === 'narration' ? CornerDownLeft : icon,
        onselect: () => add(kind, at + 1),
      }))}
    >
      {#if isSpoken(beat)}
        <SpokenBeat {beats} {at} />
      {:else if beat.kind === 'set'}
        <SetBeat {beat} onenter={() => add('narration', at + 1)} />
        {#if !isBlank(beat) && !isGarbled(beat) && lackOf(beat)}
          <Problem level="warning" message="Not saved yet. {lackOf(beat)}" />
        {/if}
      {:else}
        <div class="sound">
          <span class="hint">Play</span>
          <AssetPicker
            kind="sound"
            aria-label="Sound"
            value={beat.sound}
            readonly={editing.readonly}
            onchoose={(sound) => drafts.edit(beat, { sound })}
          />
        </div>
      {/if}
    </PartRow>
  {:else}
    {#if editing.readonly}<li class="hint">Nothing happens here yet.</li>{/if}
  {/each}
</ol>
{#if !editing.readonly}
  <div class="adding row">
    {#each kinds as { kind, label, icon } (kind)}
      <Button size="sm" variant="ghost" {icon} onclick={() => add(kind)}>{label}</Button>
    {/each}
  </div>
  <p class="hint">Enter starts a beat. Begin with “Name: ” for a line, or with ~ to set a variable.</p>
{/if}

<style>
  .sound {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: baseline;
    gap: var(--space-2);
  }

  .adding {
    flex-wrap: wrap;
    gap: 0;
    margin-left: calc(-1 * var(--space-2));
  }

  p {
    font-size: var(--text-xs);
  }
</style>
