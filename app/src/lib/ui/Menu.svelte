<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import { DropdownMenu } from 'bits-ui'
  import type { Snippet } from 'svelte'
  import type { MenuGroups } from './menu'

  interface Props {
    groups: MenuGroups
    /** Spread the argument on a button. */
    trigger?: Snippet<[Record<string, unknown>]>
    /** A menu without a trigger needs a name, something to open beside, and `open`. */
    label?: string
    anchor?: HTMLElement
    open?: boolean
    align?: 'start' | 'end'
  }

  let { groups, trigger, label, anchor, open = $bindable(false), align = 'start' }: Props = $props()

  const shown = $derived(
    groups.map((group) => group.filter((item) => item !== false)).filter((group) => group.length > 0),
  )

  /** The choice runs once the menu has handed the focus back, so that it is free to move the focus on. */
  let chosen: (() => void) | undefined

  function runChosen(): void {
    if (chosen) setTimeout(chosen)
    chosen = undefined
  }
</script>

<DropdownMenu.Root bind:open>
  {#if trigger}
    <DropdownMenu.Trigger>
      {#snippet child({ props })}{@render trigger(props)}{/snippet}
    </DropdownMenu.Trigger>
  {/if}
  <DropdownMenu.Portal>
    <DropdownMenu.Content
      {align}
      aria-label={label}
      customAnchor={anchor}
      sideOffset={4}
      collisionPadding={8}
      onCloseAutoFocus={runChosen}
    >
      {#snippet child({ wrapperProps, props })}
        <!-- It floats outside every landmark of the page, so it is given its own. -->
        <div {...wrapperProps} role="region" aria-label="Menu">
          <div {...props} class="menu">
            {#each shown as group, index (index)}
              {#if index > 0}<hr />{/if}
              {#each group as item, position (position)}
                <DropdownMenu.Item onSelect={() => (chosen = item.onselect)}>
                  {#snippet child({ props })}
                    <div
                      {...props}
                      {...item.checked !== undefined && {
                        role: 'menuitemradio',
                        'aria-checked': item.checked,
                      }}
                      class={['item', { danger: item.danger }]}
                    >
                      {#if item.icon}<item.icon size={15} />{/if}
                      <span class="truncate">{item.label}</span>
                      {#if item.shortcut}<kbd aria-hidden="true">{item.shortcut}</kbd>{/if}
                      {#if item.checked}<Check size={15} />{/if}
                    </div>
                  {/snippet}
                </DropdownMenu.Item>
              {/each}
            {/each}
          </div>
        </div>
      {/snippet}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>

<style>
  .menu {
    z-index: var(--layer-menu);
    min-width: 12rem;
    max-width: min(22rem, 100vw - 1rem);
    max-height: var(--bits-floating-available-height);
    padding: var(--space-1);
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: calc(var(--radius) + var(--space-1));
    outline: none;
    background: var(--raised);
    box-shadow: var(--shadow);
  }

  .item {
    display: flex;
    align-items: center;
    gap: 0.625rem;
    min-height: calc(var(--control-sm) + 2px);
    padding: 0 var(--space-2);
    border-radius: var(--radius);
    outline: none;
    color: var(--ink-faint);
    font-size: var(--text-sm);
    cursor: pointer;
  }

  .item span {
    flex: 1;
    color: var(--ink);
  }

  .item[data-highlighted] {
    background: var(--hover);
  }

  .item.danger,
  .item.danger span {
    color: var(--danger);
  }

  kbd {
    padding-left: var(--space-4);
    color: var(--ink-faint);
    font: var(--text-xs) var(--font-ui);
  }

  @media (hover: none) {
    kbd {
      display: none;
    }
  }

  hr {
    margin: var(--space-1);
    border: 0;
    border-top: 1px solid var(--line);
  }
</style>
