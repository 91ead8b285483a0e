<!-- @component The head, the body and the foot that a chat and the desk share. -->
<script lang="ts">
  import Columns from '@lucide/svelte/icons/columns-2'
  import PanelRight from '@lucide/svelte/icons/panel-right'
  import type { Snippet } from 'svelte'
  import { chatTab } from '../project/layout'
  import { getProject } from '../project/project.svelte'
  import { IconButton } from '../ui'

  let { title, buttons, children }: { title: string; buttons: Snippet; children: Snippet } = $props()
  const project = getProject()
  let panel: HTMLElement | undefined

  async function toSidebar(): Promise<void> {
    await project.tabs.close(chatTab)
    project.showSidebar('chat')
  }

  /** Keeps the keyboard's place when a button goes away, unless the writer has moved on to the page. */
  export function takeFocus(): void {
    if (document.activeElement !== document.body && !panel?.contains(document.activeElement)) return
    // On a touch screen, a focused box would bring up the keyboard over the answer.
    const box = matchMedia('(pointer: coarse)').matches ? undefined : panel?.querySelector('textarea')
    ;(box ?? panel)?.focus()
  }
</script>

<div bind:this={panel} class="panel" tabindex="-1">
  <div class="row head">
    <h2 class="truncate">{title}</h2>
    {@render buttons()}
    {#if project.tabs.all.includes(chatTab)}
      <IconButton icon={PanelRight} label="Move the chat to the sidebar" onclick={toSidebar} />
    {:else if project.canUseAi}
      <IconButton
        icon={Columns}
        label="Open the chat as a pane"
        onclick={() => project.openView('chat', { where: 'split' })}
      />
    {/if}
  </div>
  {@render children()}
</div>

<style>
  .panel {
    display: flex;
    flex-direction: column;
    height: 100%;
    min-height: 0;
    outline: none;
    /* In a wide pane the column keeps a readable width, and its scrollbar stays at the edge. */
    --margin: max(var(--space-4), (100% - 44rem) / 2);
  }

  .head {
    gap: var(--space-1);
    padding: var(--space-1) var(--space-2) var(--space-1) var(--space-4);
    border-bottom: 1px solid var(--line);
  }

  h2 {
    flex: 1;
    color: var(--ink-soft);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  .panel > :global(.body) {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }

  .panel > :global(.foot) {
    --gap: var(--space-2);
    padding: var(--space-1) var(--margin) var(--space-4);
  }
</style>
