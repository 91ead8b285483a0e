<!-- @component Lanes of moments under a story-time axis. It opens at the first scene. -->
<script lang="ts">
  import { onMount, tick, untrack } from 'svelte'
  import { threadColour } from '../colours'
  import { showLength } from '../fields/readings'
  import { Axis, pack } from './axis'
  import type { Lane, Subject } from './moments'

  let { lanes, zoom, onchoose }: { lanes: Lane[]; zoom: number; onchoose: (subject: Subject) => void } =
    $props()
  const rowHeight = 38
  const leastForLabel = 56
  let scroller: HTMLElement

  const moments = $derived(lanes.flatMap((lane) => lane.moments))
  const axis = $derived(new Axis(moments, zoom))
  const packed = $derived(lanes.map((lane) => ({ lane, placed: pack(lane.moments, axis) })))
  const width = $derived(
    packed.flatMap(({ placed }) => placed).reduce((most, each) => Math.max(most, each.x + each.width), 0) +
      64,
  )

  onMount(() => {
    const starts = moments.filter(({ kind }) => kind === 'scene').map(({ time }) => time.start)
    if (starts.length > 0) scroller.scrollLeft = axis.x(Math.min(...starts)) - scroller.clientWidth / 5
  })

  // Whatever changes the axis, the moment nearest the middle of the view stays where it is.
  let drawn = untrack(() => ({ axis, moments }))
  $effect.pre(() => {
    const before = drawn
    drawn = { axis, moments }
    if (!scroller || before.axis === axis) return
    const middle = scroller.scrollLeft + scroller.clientWidth / 2
    const distance = (minute: number): number => Math.abs(before.axis.x(minute) - middle)
    const nearest = before.moments
      .map(({ time }) => time.start)
      .reduce((a, b) => (distance(b) < distance(a) ? b : a))
    const left = scroller.scrollLeft + axis.x(nearest) - before.axis.x(nearest)
    if (left !== scroller.scrollLeft) void tick().then(() => scroller?.scrollTo({ left }))
  })
</script>

<div class="scroller" bind:this={scroller}>
  <div class="chart" style:width="{width}px">
    <div aria-hidden="true">
      {#each axis.ticks as { x }, index (index)}<span class="rule" style:left="{x}px"></span>{/each}
      {#each axis.breaks as { x, width }, index (index)}
        <span class="break" style:left="{x + width / 2}px"></span>
      {/each}
    </div>
    <div class="axis" aria-hidden="true">
      {#each axis.ticks as { x, day, time }, index (index)}
        <p style:left="{x}px"><b>{day}</b>{time}</p>
      {/each}
      {#each axis.breaks as { x, width, minutes }, index (index)}
        {#if width >= leastForLabel}<i style:left="{x + width / 2}px">{showLength(minutes, 1)}</i>{/if}
      {/each}
    </div>
    {#each packed as { lane, placed } (lane.key)}
      <div class="lane" style:--colour={lane.thread && threadColour(lane.thread.colour)}>
        <h2>{lane.name}</h2>
        <ol
          class="plain-list"
          aria-label={lane.name}
          style:height="{rowHeight * placed.reduce((rows, { row }) => Math.max(rows, row + 1), 1)}px"
        >
          {#each placed as { moment, x, length, width, row } (moment.key)}
            <li
              class={moment.kind}
              style:left="{x}px"
              style:top="{row * rowHeight}px"
              style:width="{width}px"
            >
              <button
                title="{moment.label}, {moment.when}"
                aria-label="{moment.label}, {moment.when}"
                onclick={() => onchoose(moment.subject)}
              >
                <span class="bar" style:width="{length + 5}px"></span>
                <span class={['label truncate', { long: length >= width }]}>{moment.label}</span>
              </button>
            </li>
          {/each}
        </ol>
      </div>
    {/each}
  </div>
</div>

<style>
  .scroller {
    flex: 1;
    min-height: 0;
    overflow: auto;
    scroll-padding: 5rem var(--space-6) 0;
  }

  .chart {
    position: relative;
    min-width: 100%;
    min-height: 100%;
  }

  .rule,
  .break {
    position: absolute;
    inset-block: 0;
    border-left: 1px solid var(--line);
  }

  .break {
    width: 12px;
    border: 0;
    background: repeating-linear-gradient(135deg, var(--line) 0 1px, transparent 1px 5px);
    translate: -50%;
  }

  .axis {
    position: sticky;
    top: 0;
    z-index: 2;
    height: 3.75rem;
    border-bottom: 1px solid var(--line-strong);
    background: var(--paper);
    color: var(--ink-faint);
    font-size: var(--text-xs);
    white-space: nowrap;
  }

  p {
    position: absolute;
    inset-block: var(--space-2) 0;
    padding-left: var(--space-1);
    border-left: 1px solid var(--line);
  }

  p:has(b:empty) {
    top: 1.625rem;
  }

  b {
    display: block;
    color: var(--ink);
    font-weight: 500;
  }

  i {
    position: absolute;
    bottom: 1px;
    font-family: var(--font-book);
    translate: -50%;
  }

  .lane {
    --colour: var(--ink-faint);
    position: relative;
    padding-block: var(--space-2) var(--space-1);
    border-bottom: 1px solid var(--line);
  }

  h2 {
    position: sticky;
    left: var(--space-3);
    width: fit-content;
    margin: 0 0 var(--space-2) var(--space-3);
    padding: 1px 0.375rem;
    border-radius: 4px;
    background: color-mix(in oklab, var(--colour) 14%, var(--paper));
    color: var(--ink-soft);
    font-size: var(--text-xs);
  }

  ol {
    position: relative;
  }

  li {
    position: absolute;
  }

  .scene {
    --colour: var(--accent);
  }

  button {
    display: block;
    width: 100%;
    padding-top: 2px;
    border-radius: 4px;
    font-size: var(--text-sm);
    text-align: left;
  }

  button:hover {
    color: var(--accent);
  }

  .bar {
    display: block;
    min-width: 10px;
    height: 10px;
    margin-left: -5px;

    border-radius: 5px;
    background: var(--colour);
  }

  .event .bar {
    border-radius: 2px;
  }

  .born .bar {
    background: var(--paper);
    box-shadow: inset 0 0 0 2px var(--colour);
  }

  /* It stays in view for as long as its bar does. */
  .long {
    position: sticky;
    left: var(--space-1);
  }

  .label {
    display: block;
    width: fit-content;
    max-width: 100%;
    padding-inline: 3px;
    background: var(--paper);
  }
</style>
