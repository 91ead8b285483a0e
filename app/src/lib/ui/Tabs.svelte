<script lang="ts" generics="Id extends string">
  import { Tabs } from 'bits-ui'
  import type { Snippet } from 'svelte'

  interface Props {
    label: string
    tabs: { id: Id; label: string }[]
    /** While no tab has this id, the first is shown. */
    value: Id | undefined
    /** Every panel is rendered, and all but one are hidden. */
    panel: Snippet<[id: Id, shown: boolean]>
    /** Goes at the end of the row of tabs. */
    end?: Snippet
  }

  let { label, tabs, value = $bindable(), panel, end }: Props = $props()
  const shown = $derived((tabs.find(({ id }) => id === value) ?? tabs[0])?.id ?? '')
</script>

<Tabs.Root bind:value={() => shown, (id) => (value = id as Id)}>
  {#snippet child({ props })}
    <div {...props} class="tabs">
      <div class="bar row">
        <Tabs.List aria-label={label}>
          {#snippet child({ props })}
            <div {...props} class="list">
              {#each tabs as tab (tab.id)}
                <Tabs.Trigger value={tab.id}>
                  {#snippet child({ props })}<button {...props} class="tab">{tab.label}</button>{/snippet}
                </Tabs.Trigger>
              {/each}
            </div>
          {/snippet}
        </Tabs.List>
        {@render end?.()}
      </div>
      {#each tabs as { id } (id)}
        <Tabs.Content value={id}>
          {#snippet child({ props })}
            <div {...props} class="panel">{@render panel(id, id === shown)}</div>
          {/snippet}
        </Tabs.Content>
      {/each}
    </div>
  {/snippet}
</Tabs.Root>

<style>
  .tabs {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .bar {
    flex: none;
    height: var(--bar);
    padding-inline: calc(var(--inset, var(--space-4)) - var(--space-2)) var(--space-2);
    box-shadow: inset 0 -1px var(--line);
  }

  .list {
    display: flex;
    flex: 1;
    height: 100%;
    overflow-x: auto;
  }

  .tab {
    position: relative;
    padding: 0 var(--space-2);
    border-radius: var(--radius);
    outline-offset: -4px;
    color: var(--ink-faint);
    font-size: var(--text-sm);
    font-weight: 500;
    white-space: nowrap;
  }

  .tab:hover,
  .tab[aria-selected='true'] {
    color: var(--ink);
  }

  .tab[aria-selected='true']::after {
    position: absolute;
    inset: auto var(--space-2) 0;
    height: 2px;
    background: var(--accent);
    content: '';
  }

  .panel {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    outline-offset: -2px;
  }
</style>
