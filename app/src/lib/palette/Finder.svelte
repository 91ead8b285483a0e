<!-- @component A box to type in, over a list to choose from: the frame of the palette and of search. -->
<script lang="ts" generics="Choice">
  import { tick, type Snippet } from 'svelte'
  import type { Where } from '../project/layout'
  import { Dialog } from '../ui'
  import { showKeys, whereFor } from './keys'

  interface Props {
    title: string
    placeholder: string
    query: string
    choices: Choice[]
    /** Resolves once `choices` answers the query, so that a quick Enter does not take an earlier answer. */
    settle?: () => Promise<unknown>
    /** Runs once the dialog has closed and handed the focus back. */
    onchoose: (choice: Choice, where: Where | undefined) => void
    /** The last choice has come into view, so any that follow it are wanted. */
    onend?: () => void
    onclose: () => void
    row: Snippet<[Choice]>
    /** Shown when there are no choices. */
    empty: Snippet
    status?: string
  }

  let {
    title,
    placeholder,
    query = $bindable(),
    choices,
    settle,
    onchoose,
    onend,
    onclose,
    row,
    empty,
    status,
  }: Props = $props()
  const id = $props.id()
  let index = $derived.by(() => (void query, 0))
  const current = $derived(Math.min(index, choices.length - 1))
  const hints = { Enter: 'open', 'Mod+Enter': 'in a tab', 'Mod+Alt+Enter': 'in a split' }

  $effect(() => {
    void query
    document.getElementById(`${id}-${current}`)?.scrollIntoView({ block: 'nearest' })
  })

  function watchEnd(last: Element): () => void {
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && onend?.())
    observer.observe(last)
    return () => observer.disconnect()
  }

  async function choose(choice: Choice | undefined, event: KeyboardEvent | MouseEvent): Promise<void> {
    if (choice === undefined) return
    const act = onchoose
    onclose()
    await tick()
    setTimeout(() => act(choice, whereFor(event)))
  }

  async function press(event: KeyboardEvent): Promise<void> {
    if (event.isComposing || !['ArrowDown', 'ArrowUp', 'Enter'].includes(event.key)) return
    event.preventDefault()
    if (event.key === 'Enter') {
      await settle?.()
      await choose(choices[current], event)
    } else if (choices.length > 0) {
      index = (current + (event.key === 'ArrowDown' ? 1 : -1) + choices.length) % choices.length
    }
  }
</script>

<Dialog {title} size="finder" flush {onclose}>
  <input
    role="combobox"
    aria-label={title}
    aria-autocomplete="list"
    aria-expanded={choices.length > 0}
    aria-controls={id}
    aria-activedescendant={current >= 0 ? `${id}-${current}` : undefined}
    autocomplete="off"
    autocapitalize="none"
    spellcheck="false"
    maxlength="1000"
    data-autofocus
    {placeholder}
    bind:value={query}
    onfocus={({ currentTarget }) => currentTarget.select()}
    onkeydown={press}
  />
  <div {id} role="listbox" aria-label="Results" tabindex="-1" hidden={choices.length === 0}>
    {#each choices as choice, position (position)}
      <!-- The box keeps the focus and takes the keys. -->
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
      <div
        id="{id}-{position}"
        role="option"
        aria-selected={position === current}
        onclick={(event) => choose(choice, event)}
        {@attach onend && position === choices.length - 1 && watchEnd}
      >
        {@render row(choice)}
      </div>
    {/each}
  </div>
  {#if choices.length === 0}<div class="empty">{@render empty()}</div>{/if}
  <div class="foot row hint">
    <p role="status">{status}</p>
    {#each Object.entries(hints) as [keys, effect] (keys)}
      <p class="keys"><kbd>{showKeys(keys)}</kbd> {effect}</p>
    {/each}
  </div>
</Dialog>

<style>
  input {
    flex: none;
    height: 3.25rem;
    padding-inline: var(--space-4) var(--space-7);
    border: 0;
    border-bottom: 1px solid var(--line);
    border-radius: 0;
    outline: none;
    background: none;
    font-size: var(--text-lg);
  }

  [role='listbox'] {
    padding: var(--space-2);
    overflow-y: auto;
    outline: none;
    scroll-padding-block: var(--space-2);
  }

  [role='option'] {
    padding: 0.4375rem var(--space-2);
    border-radius: var(--radius);
    cursor: pointer;
  }

  [role='option']:hover {
    background: var(--hover);
  }

  [role='option'][aria-selected='true'] {
    background: var(--accent-soft);
  }

  .empty {
    padding: var(--space-5) var(--space-4);
  }

  .foot {
    flex: none;
    gap: var(--space-4);
    padding: var(--space-2) var(--space-4);
    border-top: 1px solid var(--line);
    font-size: var(--text-xs);
  }

  [role='status'] {
    flex: 1;
  }

  kbd {
    color: var(--ink-soft);
    font: inherit;
    font-weight: 500;
  }

  @media (max-width: 40rem) {
    .keys {
      display: none;
    }
  }
</style>
