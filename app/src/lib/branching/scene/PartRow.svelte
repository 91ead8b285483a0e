<!-- @component What a beat and an edge share: moving, removing, and saying what is wrong. -->
<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down'
  import ArrowUp from '@lucide/svelte/icons/arrow-up'
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import Trash from '@lucide/svelte/icons/trash-2'
  import { tick, type Snippet } from 'svelte'
  import { showKeys } from '../../palette/keys'
  import { Button, ErrorNotice, IconButton, Menu, type MenuItem } from '../../ui'
  import { getEditing } from './editing'
  import type { Part } from './parts'
  import Problem from './Problem.svelte'

  interface Props {
    list: readonly Part[]
    at: number
    /** Such as “Beat 3”. */
    name: string
    more?: (MenuItem | false)[]
    children: Snippet
  }

  let { list, at, name, more = [], children }: Props = $props()
  const editing = getEditing()
  const { drafts } = editing
  const part = $derived(list[at] as Part)
  /** An expression shows its own mistakes, as they are typed. */
  const findings = $derived(editing.findingsOn(part.id).filter(({ place }) => !place))
  let anchor: HTMLElement | undefined = $state()
  let open = $state(false)

  /** Moving an element takes the focus from it. */
  async function move(step: -1 | 1): Promise<void> {
    const holder = document.activeElement
    drafts.move(list, at, step)
    await tick()
    if (holder instanceof HTMLElement) holder.focus()
  }

  function remove(): void {
    const [gone, neighbour] = [part, list[at + 1] ?? list[at - 1]]
    editing.focus(neighbour?.id)
    void drafts.remove(gone)
  }

  function press(event: KeyboardEvent): void {
    if (editing.readonly || !event.altKey || !['ArrowUp', 'ArrowDown'].includes(event.key)) return
    event.preventDefault()
    event.stopPropagation()
    void move(event.key === 'ArrowUp' ? -1 : 1)
  }

  /** The browser also says this of a row that is being redrawn, when nothing may be changed. */
  function leave({ currentTarget }: FocusEvent & { currentTarget: HTMLElement }): void {
    const { record = '' } = currentTarget.dataset
    setTimeout(() => currentTarget.contains(document.activeElement) || drafts.leave(record))
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<li data-record={part.id} onfocusin={() => drafts.enter(part.id)} onfocusout={leave} onkeydowncapture={press}>
  <div role="group" aria-label={name}>
    {@render children()}
    {#each findings as { level, message }, index (index)}<Problem {level} {message} />{/each}
    <ErrorNotice error={drafts.errorOf(part.id)}>
      {#snippet actions()}<Button size="sm" onclick={() => drafts.save()}>Try again</Button>{/snippet}
    </ErrorNotice>
  </div>
  {#if !editing.readonly}
    <span class="actions">
      <IconButton
        icon={Ellipsis}
        label="Actions for {name.toLowerCase()}"
        aria-haspopup="menu"
        onclick={({ currentTarget }) => ((anchor = currentTarget), (open = true))}
      />
    </span>
  {/if}
  {#if anchor}
    <Menu
      label="Actions for {name.toLowerCase()}"
      align="end"
      {anchor}
      bind:open
      groups={[
        more,
        [
          at > 0 && {
            label: 'Move up',
            icon: ArrowUp,
            shortcut: showKeys('Alt+ArrowUp'),
            onselect: () => move(-1),
          },
          at < list.length - 1 && {
            label: 'Move down',
            icon: ArrowDown,
            shortcut: showKeys('Alt+ArrowDown'),
            onselect: () => move(1),
          },
        ],
        [{ label: 'Remove', icon: Trash, danger: true, onselect: remove }],
      ]}
    />
  {/if}
</li>

<style>
  li {
    display: flex;
    align-items: start;
    margin-inline: calc(-1 * var(--space-2));
    padding: var(--space-1) 0 var(--space-2) var(--space-2);
    border-radius: var(--radius);
  }

  li:focus-within {
    background: var(--panel);
    box-shadow: inset 2px 0 var(--accent);
  }

  div {
    display: grid;
    flex: 1;
    grid-template-columns: 100%;
    gap: 0.125rem;
    min-width: 0;
  }

  @media (hover: hover) {
    li:not(:hover, :focus-within) .actions {
      opacity: 0;
    }
  }
</style>
