<!-- @component A table that scrolls under its headings, with fields that look like text until they are used. -->
<script lang="ts" generics="Row extends { id: string }">
  import type { Snippet } from 'svelte'
  import type { Attachment } from 'svelte/attachments'
  import { SvelteSet } from 'svelte/reactivity'

  interface Props {
    label: string
    /** In rem. It scrolls sideways when it has less room. */
    width: number
    rows: readonly Row[]
    head: Snippet
    /** A row's cells. `near` turns true, for good, before it scrolls into view: make its fields only then. */
    cells: Snippet<[row: Row, near: boolean]>
  }

  let { label, width, rows, head, cells }: Props = $props()
  const firstScreen = 16
  const near = new SvelteSet<string>()
  let scroller: HTMLElement | undefined = $state()

  const observer = $derived(
    scroller &&
      new IntersectionObserver(
        (entries) => {
          for (const { isIntersecting, target } of entries)
            if (isIntersecting) near.add(target.getAttribute('data-row') ?? '')
        },
        { root: scroller, rootMargin: '400px' },
      ),
  )

  const watch: Attachment = (element) => {
    const watcher = observer
    watcher?.observe(element)
    return () => watcher?.unobserve(element)
  }
</script>

<div bind:this={scroller}>
  <table aria-label={label} style:min-width="{width}rem">
    <thead><tr>{@render head()}</tr></thead>
    <tbody>
      {#each rows as row, index (row.id)}
        <tr data-row={row.id} {@attach watch}>
          {@render cells(row, index < firstScreen || near.has(row.id))}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  div {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: auto;
    container-type: inline-size;
    scroll-padding-top: 5rem;
  }

  table {
    width: 100%;
    border-spacing: 0;
    font-size: var(--text-sm);
    table-layout: fixed;
  }

  tr {
    height: 2.75rem;
  }

  table :global(:is(th, td)) {
    padding: var(--space-1);
    border-bottom: 1px solid var(--line);
    background: var(--paper);
    font-weight: inherit;
    text-align: left;
    vertical-align: top;
  }

  thead {
    position: sticky;
    top: 0;
    z-index: 3;
  }

  thead :global(th) {
    padding-inline: 0.9375rem var(--space-1);
    color: var(--ink-faint);
    font-weight: 500;
    vertical-align: middle;
  }

  @container (width > 34rem) {
    tr > :global(:first-child) {
      position: sticky;
      left: 0;
      z-index: 2;
    }
  }

  tbody :global(:is(input, select, textarea):not(:focus)) {
    border-color: transparent;
    background: none;
  }

  tbody :global(:is(input, select, textarea):enabled:not([readonly]):hover) {
    border-color: var(--line-strong);
  }

  tbody tr:not(:hover, :focus-within) :global(::placeholder) {
    color: transparent;
  }

  tbody :global(.reading) {
    padding-inline: 0.6875rem;
  }

  tbody :global(td:not(:focus-within) .reading.read) {
    display: none;
  }
</style>
