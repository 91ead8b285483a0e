<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import X from '@lucide/svelte/icons/x'
  import { tick } from 'svelte'
  import type { Tab, TabGroup } from '../project/layout'
  import { getProject } from '../project/project.svelte'
  import { IconButton } from '../ui'
  import { faceOf, missingFace } from './tab-faces'

  let { group, label }: { group: TabGroup; label: string } = $props()
  const project = getProject()
  const { tabs } = project
  const closable = $derived(tabs.all.length > 1)

  const element = (tab: Tab | undefined) => document.getElementById(`tab-${tab}`)

  $effect(() => element(group.active)?.scrollIntoView({ block: 'nearest', inline: 'nearest' }))

  async function press(event: KeyboardEvent, index: number): Promise<void> {
    if (event.altKey || event.ctrlKey || event.metaKey) return
    const moves: Record<string, number> = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }
    const to = moves[event.key]
    if (to !== undefined) void tabs.show(group.tabs.at(to % group.tabs.length)!)
    else if (event.key === 'Delete' && closable) void tabs.close(group.tabs[index]!)
    else return
    event.preventDefault()
    await tick()
    element(tabs.active)?.focus()
  }

  function close(event: MouseEvent, tab: Tab): void {
    event.stopPropagation()
    if (closable) void tabs.close(tab)
  }

  function add(): void {
    void tabs.show(group.active, 'here', { replace: true })
    project.dialog = { name: 'go', where: 'tab' }
  }
</script>

<div class="strip row">
  <div role="tablist" aria-label={label} class={{ closable }}>
    {#each group.tabs as tab, index (tab)}
      {const face = $derived(faceOf(project, tab) ?? missingFace)}
      {const selected = $derived(tab === group.active)}
      <button
        id="tab-{tab}"
        role="tab"
        class={['row', { focused: tab === tabs.active }]}
        title={face.label}
        tabindex={selected ? 0 : -1}
        aria-selected={selected}
        aria-controls={selected ? `page-${tab}` : undefined}
        aria-keyshortcuts={closable ? 'Delete' : undefined}
        onclick={() => tabs.show(tab)}
        onauxclick={(event) => event.button === 1 && close(event, tab)}
        onkeydown={(event) => press(event, index)}
      >
        <face.icon size={14} />
        <span class="truncate">{face.label}</span>
        {#if closable}
          <span class="close" title="Close" aria-hidden="true" onclick={(event) => close(event, tab)}>
            <X size={13} />
          </span>
        {/if}
      </button>
    {/each}
  </div>
  {#if !project.panes.narrow}<IconButton icon={Plus} label="New tab" onclick={add} />{/if}
</div>

<style>
  .strip {
    flex: 1;
    gap: 2px;
    min-width: 0;
  }

  [role='tablist'] {
    display: flex;
    gap: 2px;
    overflow-x: auto;
  }

  button {
    gap: 0.375rem;
    max-width: 14rem;
    height: var(--control-sm);
    min-width: 0;
    padding-inline: var(--space-2);
    border-radius: var(--radius);
    outline-offset: -2px;
    color: var(--ink-faint);
    font-size: var(--text-sm);
  }

  .closable button {
    min-width: 6.5rem;
    padding-right: var(--space-1);
  }

  .closable button[aria-selected='true'] {
    flex: none;
    max-width: min(14rem, 100%);
  }

  .closable button:is(:hover, [aria-selected='true']) {
    background: var(--hover);
  }

  .closable button.focused {
    color: var(--ink);
  }

  .close {
    display: grid;
    flex: none;
    place-items: center;
    width: 1.25rem;
    height: 1.25rem;
    margin-left: auto;
    border-radius: 4px;
    visibility: hidden;
  }

  button:is(:hover, [aria-selected='true']) .close {
    visibility: visible;
  }

  .close:hover {
    background: var(--line-strong);
    color: var(--ink);
  }
</style>
