<script lang="ts">
  import { fieldsOf, isOutsideStory, limits } from '@inkwarden/protocol'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import Lock from '@lucide/svelte/icons/lock'
  import type { HTMLAttributes } from 'svelte/elements'
  import { IconButton } from '../ui'
  import { capital, count, figure } from '../wording'
  import { canonIcons, kindIcons } from './kinds'
  import type { DropZone } from './placement'
  import type { TreeRow } from './tree.svelte'

  interface Props extends HTMLAttributes<HTMLDivElement> {
    row: TreeRow
    words: number
    selected: boolean
    /** It is the tree's one tab stop. */
    current: boolean
    renaming: boolean
    /** Where a dragged note would land. */
    drop: DropZone | undefined
    ontoggle: () => void
    onmenu: () => void
    onrenamed: (title: string) => void
  }

  let { row, words, selected, current, renaming, drop, ontoggle, onmenu, onrenamed, ...rest }: Props =
    $props()
  const { note, level, position, siblings, expanded } = $derived(row)
  const Glyph = $derived(kindIcons[note.kind])
  const Canon = $derived(canonIcons[note.canon])
  const target = $derived(fieldsOf(note.kind).includes('targetWords') ? note.targetWords : undefined)
  const length = $derived(target ? `${figure(words)} of ${count(target, 'word')}` : count(words, 'word'))
  let element: HTMLElement
  let hovered = $state(false)

  const only = (action?: () => void) => (event: Event) => {
    if (!action) return
    event.preventDefault()
    event.stopPropagation()
    action()
  }

  function renameKey(event: KeyboardEvent & { currentTarget: HTMLInputElement }): void {
    event.stopPropagation()
    if (event.isComposing) return
    if (event.key === 'Escape') event.currentTarget.value = note.title
    if (event.key === 'Escape' || event.key === 'Enter') element.focus()
  }

  function selectAll(input: HTMLInputElement): void {
    input.focus()
    input.select()
  }
</script>

<div
  {...rest}
  bind:this={element}
  id="binder-{note.id}"
  role="treeitem"
  tabindex={current ? 0 : -1}
  aria-label={note.title}
  aria-describedby="binder-{note.id}-facts"
  aria-level={level}
  aria-posinset={position}
  aria-setsize={siblings}
  aria-expanded={expanded}
  aria-selected={selected}
  style:--level={Math.min(level - 1, 8)}
  data-drop={drop}
  oncontextmenu={renaming ? undefined : only(onmenu)}
  onpointerenter={({ pointerType }) => (hovered = pointerType === 'mouse')}
  onpointerleave={() => (hovered = false)}
>
  <span class="twisty" aria-hidden="true" onclick={only(expanded === undefined ? undefined : ontoggle)}>
    {#if expanded !== undefined}<ChevronRight size={13} />{/if}
  </span>
  <Glyph size={15} />
  {#if renaming}
    <input
      aria-label="New title"
      value={note.title}
      maxlength={limits.title}
      onclick={(event) => event.stopPropagation()}
      onkeydown={renameKey}
      onblur={({ currentTarget }) => onrenamed(currentTarget.value.trim())}
      {@attach selectAll}
    />
  {:else}
    <span class={['title truncate', { outside: isOutsideStory(note) }]} title={note.title}>{note.title}</span>
    {#if Canon}<span class="mark" title={capital(note.canon)}><Canon size={12} /></span>{/if}
    {#if note.locked}<span class="mark" title="Locked"><Lock size={12} /></span>{/if}
    {#if target}
      <span
        class={['target', { met: words >= target }]}
        title={length}
        style:--done={Math.min(1, words / target)}
      ></span>
    {/if}
    {#if hovered || current}
      <span class="more">
        <IconButton icon={Ellipsis} label="Actions" tabindex={-1} onclick={only(onmenu)} />
      </span>
    {/if}
    <span class="words" aria-hidden="true">{words > 0 ? figure(words) : ''}</span>
  {/if}
  <span id="binder-{note.id}-facts" hidden>
    {[note.kind, length, Canon && note.canon, note.locked && 'locked'].filter(Boolean).join(', ')}
  </span>
</div>

<style>
  [role='treeitem'] {
    display: flex;
    align-items: center;
    gap: 0.375rem;
    height: calc(var(--control-sm) + 2px);
    padding-left: calc(var(--level) * 0.875rem);
    border-radius: var(--radius);
    outline-offset: -2px;
    color: var(--ink-faint);
    font-size: var(--text-sm);
    cursor: pointer;
    user-select: none;
    content-visibility: auto;
  }

  [role='treeitem']:hover {
    background: var(--hover);
  }

  [role='treeitem'][aria-selected='true'] {
    background: var(--accent-soft);
    color: var(--accent);
  }

  /* The line starts at the level that the note would have. */
  [role='treeitem']:is([data-drop='before'], [data-drop='after']) {
    border-radius: 0;
    background: linear-gradient(var(--accent) 0 0) content-box top / 100% 2px no-repeat;
  }

  [role='treeitem'][data-drop='after'] {
    background-position: bottom;
  }

  [role='treeitem'][data-drop='inside'] {
    box-shadow: inset 0 0 0 2px var(--accent);
  }

  .twisty {
    display: grid;
    flex: none;
    place-items: center;
    width: 1.25rem;
    height: 100%;
    margin-right: -0.375rem;
  }

  [aria-expanded='true'] .twisty {
    rotate: 90deg;
  }

  .title {
    flex: 1;
    color: var(--ink-soft);
  }

  [aria-level='1'] .title,
  [aria-selected='true'] .title {
    color: var(--ink);
    font-weight: 500;
  }

  .outside {
    text-decoration: line-through var(--ink-faint);
  }

  .mark {
    display: flex;
  }

  .target {
    flex: none;
    width: 0.6875rem;
    height: 0.6875rem;
    border: 1px solid;
    border-radius: 50%;
    background: conic-gradient(currentColor calc(var(--done) * 1turn), transparent 0);
  }

  .met {
    color: var(--success);
  }

  .words {
    padding-right: var(--space-2);
    font-size: 0.6875rem;
    font-variant-numeric: tabular-nums;
  }

  input {
    min-height: 100%;
    padding: 0 var(--space-1);
    color: var(--ink);
  }

  .more {
    display: none;
  }

  [role='treeitem']:is(:hover, :focus-visible) .more {
    display: flex;
  }

  [role='treeitem']:is(:hover, :focus-visible) .more + .words {
    display: none;
  }

  @media (hover: none) {
    .more {
      display: flex;
    }

    .more + .words {
      display: none;
    }
  }
</style>
