<script lang="ts">
  import { compile, type Play } from '@inkwarden/protocol'
  import Pencil from '@lucide/svelte/icons/pencil'
  import PlayIcon from '@lucide/svelte/icons/play'
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw'
  import StepBack from '@lucide/svelte/icons/step-back'
  import Volume from '@lucide/svelte/icons/volume-2'
  import VolumeOff from '@lucide/svelte/icons/volume-x'
  import { untrack } from 'svelte'
  import { assetAddress } from '../../assets/address'
  import { Preference } from '../../preference.svelte'
  import { getProject } from '../../project/project.svelte'
  import { Button, EmptyState, IconButton } from '../../ui'
  import Picker from '../../views/fields/Picker.svelte'
  import { getLens } from '../../views/lens.svelte'
  import Unrevealed from '../../views/Unrevealed.svelte'
  import ViewBar from '../../views/ViewBar.svelte'
  import { scenePick, scenePicks } from '../scenes'
  import { Workshop } from '../workshop.svelte'
  import Inspector from './Inspector.svelte'
  import Stage from './Stage.svelte'
  import Transcript from './Transcript.svelte'

  const project = getProject()
  const lens = getLens()
  const workshop = Workshop.of(project)
  const { reading } = workshop
  const soundOn = new Preference('play-sound', true)
  const script = $derived(compile(lens.story))
  const { play } = $derived(reading)
  const from = $derived(reading.from ? script.scenes.get(reading.from) : script.start)
  const { tabs } = project
  const shown = $derived(
    project.split
      ? tabs.layout.groups.some(({ active }) => active === 'view:play')
      : tabs.active === 'view:play',
  )
  const audible = $derived(soundOn.value && shown)
  let transcript: Transcript | undefined = $state()
  /** The moment whose sounds are playing. One that is only stepped back to has none. */
  let sounding: Play | undefined = $state.raw()

  $effect(() => {
    void reading.starts
    untrack(() => {
      sounding = play
      if (tabs.active === 'view:play') void transcript?.focus()
    })
  })
  $effect(() => {
    if (!audible) sounding = undefined
  })

  function advance(edge?: string): void {
    sounding = reading.advance(edge)
    void transcript?.focus()
  }

  function back(): void {
    reading.back()
    sounding = undefined
    void transcript?.focus()
  }

  function press(event: KeyboardEvent): void {
    const { key, target, altKey, ctrlKey, metaKey } = event
    if (altKey || ctrlKey || metaKey || (target instanceof Element && target.matches('input, select'))) return
    const choice = play?.at === 'choice' ? play.choices[Number(key) - 1] : undefined
    if (choice) advance(choice.edge)
    else if (key === 'ArrowRight') advance()
    else if (key === 'ArrowLeft' || key === 'Backspace') back()
    else return
    event.preventDefault()
  }
</script>

<div class="player" role="presentation" onkeydowncapture={press}>
  <ViewBar title="Play">
    <label class="row hint">
      From
      <Picker
        required
        value={from && scenePick(script, from)}
        picks={() => scenePicks(script)}
        onchoose={(id) => reading.start(id)}
      />
    </label>
    {#if play}
      <Button size="sm" icon={StepBack} disabled={reading.moments.length < 2} onclick={back}>
        Step back
      </Button>
      <Button size="sm" variant="ghost" icon={RotateCcw} onclick={() => reading.start(reading.from)}>
        Restart
      </Button>
      <Button
        size="sm"
        variant="ghost"
        icon={Pencil}
        onclick={() =>
          workshop.show({ scene: play.scene.id, record: play.at === 'line' ? play.beat : undefined })}
      >
        Open in the graph
      </Button>
      <IconButton
        icon={soundOn.value ? Volume : VolumeOff}
        label="Sound"
        aria-pressed={soundOn.value}
        onclick={() => (soundOn.value = !soundOn.value)}
      />
    {/if}
  </ViewBar>

  {#if play}
    <div class="sides">
      <div class="story">
        <Stage {play} /><Transcript bind:this={transcript} {play} onadvance={advance} />
      </div>
      <div class="inspector"><Inspector {play} onset={(name, value) => reading.set(name, value)} /></div>
    </div>
    <!-- The reader has asked to play, and Sound turns it off. -->
    <!-- svelte-ignore a11y_autoplay -->
    {#if audible}
      {#if play.scene.music}<audio src={assetAddress(project.id, play.scene.music)} autoplay loop
        ></audio>{/if}
      {#key sounding}
        {#each new Set(sounding?.sounds) as id (id)}<audio src={assetAddress(project.id, id)} autoplay
          ></audio>{/each}
      {/key}
    {/if}
  {:else if lens.partial && script.scenes.size === 0}
    <Unrevealed />
  {:else if script.scenes.size === 0}
    <EmptyState icon={PlayIcon} title="Nothing to play yet">
      Open a chapter and add scenes to its graph.
    </EmptyState>
  {:else}
    <EmptyState
      icon={PlayIcon}
      title={lens.partial
        ? 'The scene to begin at is not revealed yet'
        : reading.from
          ? 'The scene that you began at has gone'
          : 'The story has no entry point'}
    >
      Choose a scene above to play from.
    </EmptyState>
  {/if}
</div>

<style>
  .player {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    container-type: inline-size;
  }

  label :global(input) {
    color: var(--ink);
  }

  .sides {
    display: grid;
    flex: 1;
    grid-template: 100% / minmax(0, 1fr) 15rem;
    min-height: 0;
  }

  .story {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }

  .inspector {
    overflow-y: auto;
    border-left: 1px solid var(--line);
  }

  @container (width < 38rem) {
    .sides {
      grid-template: minmax(0, 1fr) fit-content(35%) / 100%;
    }

    .inspector {
      border-top: 1px solid var(--line);
      border-left: 0;
    }
  }
</style>
