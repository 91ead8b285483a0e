<script lang="ts">
  import type { Snippet } from 'svelte'
  import type { Page } from '../page.svelte'
  import { roving } from './roving'

  let { page, label, children }: { page: Page; label: string; children: Snippet } = $props()

  function enrol(toolbar: HTMLElement): () => void {
    const { toolbars } = page
    toolbars.push(toolbar)
    return () => void toolbars.splice(toolbars.indexOf(toolbar), 1)
  }

  function backToText(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.defaultPrevented) return
    event.preventDefault()
    page.editor.view.focus()
  }
</script>

<!-- A press leaves the focus, and with it the selection, in the text. -->
<div
  class="tools"
  role="toolbar"
  tabindex="-1"
  aria-label={label}
  onmousedown={(event) => event.preventDefault()}
  onkeydown={backToText}
  {@attach roving}
  {@attach enrol}
>
  {@render children()}
</div>

<style>
  .tools {
    display: flex;
    flex: none;
    align-items: center;
    gap: 2px;
    outline: none;
  }

  .tools > :global(.rule) {
    width: 1px;
    height: 1rem;
    margin-inline: var(--space-1);
    background: var(--line);
  }
</style>
