<script lang="ts">
  import type { Choices } from './choices.svelte'

  interface Props {
    choices: Choices
    label: string
    /** What has the focus while a choice is made. */
    owner: HTMLElement
  }

  let { choices, label, owner }: Props = $props()
  const id = $props.id()

  $effect(() => {
    const element = owner
    const ties = {
      'aria-autocomplete': 'list',
      'aria-controls': id,
      'aria-activedescendant': `${id}-${choices.active}`,
    }
    for (const [name, value] of Object.entries(ties)) element.setAttribute(name, value)
    return () => Object.keys(ties).forEach((name) => element.removeAttribute(name))
  })

  /** Scrolls only the list: the pane must not move under the writer. */
  function keepInSight(list: HTMLElement): void {
    const option = list.children[choices.active]
    if (!(option instanceof HTMLElement)) return
    const least = option.offsetTop + option.offsetHeight - list.clientHeight
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), option.offsetTop)
  }
</script>

<div {id} class="choices" role="listbox" tabindex="0" aria-label={label} {@attach keepInSight}>
  {#each choices.all as choice, index (index)}
    <button
      id="{id}-{index}"
      type="button"
      class="row"
      role="option"
      tabindex="-1"
      aria-selected={index === choices.active}
      onmousedown={(event) => event.preventDefault()}
      onpointermove={() => (choices.active = index)}
      onclick={choice.onselect}
    >
      {#if choice.icon}<choice.icon size={15} />{/if}
      <span class="label truncate">{choice.label}</span>
      {#if choice.hint}<span class="aside truncate">{choice.hint}</span>{/if}
      {#if choice.shortcut}<span class="aside" aria-hidden="true">{choice.shortcut}</span>{/if}
    </button>
  {/each}
</div>

<style>
  .choices {
    position: relative;
    width: 19rem;
    max-width: 100%;
    max-height: 17.9rem;
    overflow-y: auto;
  }

  button {
    width: 100%;
    min-height: calc(var(--control-sm) + 2px);
    padding: 0 var(--space-2);
    border-radius: var(--radius);
    color: var(--ink-faint);
    font-size: var(--text-sm);
    text-align: start;
  }

  .label {
    flex: 1 1 auto;
    color: var(--ink);
  }

  .aside {
    flex-shrink: 100;
    font-size: var(--text-xs);
    white-space: nowrap;
  }

  [aria-selected='true'] {
    background: var(--hover);
  }
</style>
