<!-- @component The notes that an import would make, to be renamed, joined, split and moved between levels. -->
<script lang="ts">
  import { Label, limits, type NoteKind } from '@inkwarden/protocol'
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import IndentDecrease from '@lucide/svelte/icons/list-indent-decrease'
  import IndentIncrease from '@lucide/svelte/icons/list-indent-increase'
  import Merge from '@lucide/svelte/icons/merge'
  import Scissors from '@lucide/svelte/icons/scissors'
  import { tick } from 'svelte'
  import { kindIcons } from '../binder/kinds'
  import { IconButton, Menu, type MenuGroups } from '../ui'
  import { capital, figure } from '../wording'
  import type { Split } from './split.svelte'
  import SplitPoints from './SplitPoints.svelte'

  let { split, readonly }: { split: Split; readonly: boolean } = $props()

  const levels: NoteKind[] = ['folder', 'chapter', 'scene', 'note']
  const nameOf = (kind: NoteKind): string => (kind === 'folder' ? 'Part' : capital(kind))

  let list: HTMLElement
  let menu: { index: number; anchor: HTMLElement } | undefined = $state.raw()
  let menuOpen = $state(false)
  /** The spot of the row whose paragraphs are shown. */
  let splitting: number | undefined = $state()

  async function focus(index: number, control: string): Promise<void> {
    await tick()
    list.children[index]?.querySelector<HTMLElement>(control)?.focus()
  }

  function actionsFor(index: number): MenuGroups {
    const row = split.rows[index]
    if (!row) return []
    const then =
      (change: () => void, next = index) =>
      () => {
        change()
        void focus(next, '[aria-haspopup]')
      }
    return [
      levels.map((kind) => ({
        label: nameOf(kind),
        icon: kindIcons[kind],
        checked: row.kind === kind,
        onselect: then(() => split.setKind(index, kind)),
      })),
      [
        split.canShift(index, 1) && {
          label: 'Move in a level',
          icon: IndentIncrease,
          onselect: then(() => split.shift(index, 1)),
        },
        split.canShift(index, -1) && {
          label: 'Move out a level',
          icon: IndentDecrease,
          onselect: then(() => split.shift(index, -1)),
        },
      ],
      [
        split.canMerge(index) && {
          label: 'Join with the previous',
          icon: Merge,
          onselect: then(() => split.merge(index), index - 1),
        },
      ],
    ]
  }

  /** Escape closes the list of paragraphs, and not the dialog around it. */
  function press(event: KeyboardEvent): void {
    const index = split.rows.findIndex(({ at }) => at === splitting)
    if (event.key !== 'Escape' || index < 0) return
    event.stopPropagation()
    splitting = undefined
    void focus(index, '[aria-expanded]')
  }

  function rename(index: number, input: HTMLInputElement): void {
    const title = Label.safeParse(input.value.replace(/\s+/g, ' ')).data
    if (title) split.rename(index, title)
    input.value = split.rows[index]!.title
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (without controls, it could not be scrolled by keyboard) -->
<ol
  class="plain-list"
  aria-label="Chapters"
  tabindex={readonly ? 0 : undefined}
  bind:this={list}
  onkeydown={press}
>
  {#each split.rows as { at, title, kind, depth }, index (at)}
    {const Glyph = $derived(kindIcons[kind])}
    {const words = $derived(split.wordsIn(index))}
    <li>
      <div class="row" style:--depth={Math.min(depth, 6)}>
        <span class="kind" title={nameOf(kind)}><Glyph size={15} /></span>
        {#if readonly}
          <span class="title truncate">{title}</span>
        {:else}
          <input
            class={['title', kind]}
            dir="auto"
            aria-label="{nameOf(kind)} title"
            maxlength={limits.title}
            value={title}
            onchange={({ currentTarget }) => rename(index, currentTarget)}
          />
        {/if}
        {#if words > 0}<span class="hint">
            {figure(words)}<span class="visually-hidden"> words</span>
          </span>{/if}
        {#if !readonly}
          <IconButton
            icon={Scissors}
            label="Split {title}"
            disabled={split.spotsIn(index).length === 0}
            aria-expanded={splitting === at}
            onclick={() => (splitting = splitting === at ? undefined : at)}
          />
          <IconButton
            icon={Ellipsis}
            label="Change {title}"
            aria-haspopup="menu"
            onclick={({ currentTarget: anchor }) => {
              menu = { index, anchor }
              menuOpen = true
            }}
          />
        {/if}
      </div>
      {#if splitting === at}
        <SplitPoints
          spots={split.spotsIn(index)}
          onsplit={(spot) => {
            splitting = undefined
            split.splitAt(index, spot)
            void focus(index + 1, 'input')
          }}
        />
      {/if}
    </li>
  {/each}
</ol>

{#if menu}
  <Menu
    label="Change this note"
    align="end"
    anchor={menu.anchor}
    groups={actionsFor(menu.index)}
    bind:open={menuOpen}
  />
{/if}

<style>
  ol {
    position: relative;
    flex: 1 1 0;
    min-height: 11rem;
    padding: var(--space-1) var(--space-2);
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .row {
    gap: var(--space-1);
    min-height: var(--control);
    padding-left: calc(var(--space-1) + var(--depth) * 1.125rem);
  }

  .kind {
    display: flex;
    color: var(--ink-faint);
  }

  .title {
    flex: 1;
    min-height: var(--control-sm);
    padding: 0.25rem var(--space-2);
    border-color: transparent;
    background: none;
    text-overflow: ellipsis;
  }

  input:hover {
    border-color: var(--line-strong);
  }

  .folder {
    font-weight: 600;
  }

  .hint {
    padding-right: var(--space-1);
    font-variant-numeric: tabular-nums;
  }
</style>
