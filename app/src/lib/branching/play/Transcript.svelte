<!-- @component What has been read, and the ways on from there. -->
<script lang="ts">
  import type { Play } from '@inkwarden/protocol'
  import { tick, untrack } from 'svelte'
  import { getProject } from '../../project/project.svelte'
  import { Button, Notice } from '../../ui'
  import { getLens } from '../../views/lens.svelte'
  import { Workshop } from '../workshop.svelte'

  let { play, onadvance }: { play: Play; onadvance: (edge?: string) => void } = $props()
  const project = getProject()
  const lens = getLens()
  const workshop = Workshop.of(project)
  const { reading } = workshop
  const mostShown = 200
  const first = $derived(Math.max(0, reading.moments.length - mostShown))
  const latest = $derived(reading.moments.findLastIndex((moment) => moment.play.at === 'line'))
  let ways: HTMLElement | undefined = $state()

  /** Gives the keyboard to the way on. Before a choice it rests on the list, so that Enter held down takes none. */
  export async function focus(): Promise<void> {
    await tick()
    const target = play.at === 'line' ? ways?.querySelector('button') : ways
    target?.focus()
  }

  const depth = $derived(reading.moments.length)
  $effect(() => {
    void depth
    untrack(() => ways?.scrollIntoView({ block: 'end' }))
  })
</script>

<div class="page">
  <div role="log" aria-label="The story so far">
    {#each reading.moments.slice(first) as { play: moment }, at (first + at)}
      {#if moment.chose}<p class="chose">{moment.chose.label}</p>{/if}
      {#if moment.at === 'line'}
        <p class={{ latest: first + at === latest }}>
          {#if moment.speaker}<b>{moment.speaker.title}</b>{/if}
          {moment.text}
        </p>
      {/if}
    {/each}
  </div>
  {#if reading.cut && !lens.partial}
    <Notice>The story has changed, and a choice that you made is no longer there. Go on from here.</Notice>
  {/if}
  <div bind:this={ways} class="ways stack" role="group" aria-label="Ways on" tabindex="-1">
    {#if play.at === 'line'}
      <div><Button variant="primary" onclick={() => onadvance()}>Continue</Button></div>
    {:else if play.at === 'choice'}
      {#each play.choices as { edge, label }, at (edge)}
        <button
          class="choice"
          aria-keyshortcuts={at < 9 ? `${at + 1}` : undefined}
          onclick={() => onadvance(edge)}
        >
          <kbd aria-hidden="true">{at + 1}</kbd>{label}
        </button>
      {/each}
    {:else if play.at === 'ending'}
      <p class="end" role="status">The end</p>
      <div class="again">
        <Button onclick={() => (reading.start(reading.from), focus())}>Play again</Button>
      </div>
    {:else if lens.partial}
      <Notice>The story goes no further as of this release. Choose a later one to read on.</Notice>
    {:else}
      <Notice tone="warning">
        {play.problem}
        {#snippet actions()}
          <Button
            size="sm"
            onclick={() => workshop.show({ scene: play.scene.id, record: play.scene.steps[play.next]?.id })}
          >
            Open the scene
          </Button>
        {/snippet}
      </Notice>
    {/if}
  </div>
</div>

<style>
  .page {
    position: relative;
    flex: 1;
    padding: var(--space-5) max(var(--space-5), (100% - var(--measure)) / 2) 0;
    overflow-y: auto;
    overflow-wrap: anywhere;
  }

  [role='log'] p {
    margin-bottom: var(--space-3);
    color: var(--ink-faint);
    font: var(--text-book) / 1.55 var(--font-book);
  }

  [role='log'] .latest {
    color: var(--ink);
  }

  b {
    display: block;
    font: 600 var(--text-xs) / 1.5 var(--font-ui);
  }

  .latest b {
    color: var(--accent);
  }

  [role='log'] .chose {
    padding-left: var(--space-3);
    border-left: 2px solid var(--line-strong);
    font-style: italic;
  }

  .ways {
    gap: var(--space-2);
    padding-block: var(--space-2) var(--space-6);
    outline: none;
  }

  .choice {
    display: flex;
    align-items: baseline;
    gap: var(--space-3);
    padding: var(--space-2) var(--space-3);
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--raised);
    font: var(--text-lg) / 1.5 var(--font-book);
    text-align: left;
  }

  .choice:hover {
    border-color: var(--accent);
    background: var(--accent-soft);
  }

  kbd {
    color: var(--ink-faint);
    font: var(--text-xs) var(--font-ui);
  }

  .end {
    margin-top: var(--space-3);
    font: italic var(--text-xl) var(--font-book);
  }

  .end,
  .again {
    text-align: center;
  }
</style>
