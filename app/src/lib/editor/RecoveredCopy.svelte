<script lang="ts">
  import type { Editor } from '@tiptap/core'
  import * as Y from 'yjs'
  import { Button, Dialog, Notice, toast, toastError } from '../ui'
  import { showCopy } from './prose/comparison'
  import type { RecoveredCopy } from './sync/cache'
  import { textOf } from './sync/open-note.svelte'

  interface Props {
    copy: RecoveredCopy
    present: Y.Doc
    ondiscard: () => Promise<void>
  }

  let { copy, present, ondiscard }: Props = $props()
  let open = $state(false)
  let reader: Editor | undefined

  function show(element: HTMLElement): () => void {
    const shown = (reader = showCopy(element, textOf(copy.state), textOf(Y.encodeStateAsUpdate(present))))
    element.querySelector('.missing')?.scrollIntoView({ block: 'center' })
    return () => shown.destroy()
  }

  async function copyAll(): Promise<void> {
    if (!reader) return
    const { dom, text } = reader.view.serializeForClipboard(reader.state.doc.slice(0))
    await navigator.clipboard.write([new ClipboardItem({ 'text/html': dom.innerHTML, 'text/plain': text })])
    toast('Copied.')
  }
</script>

<Notice tone="warning">
  {copy.reason} This browser kept a copy.
  {#snippet actions()}<Button size="sm" onclick={() => (open = true)}>View recovered copy</Button>{/snippet}
</Notice>

{#if open}
  <Dialog title="Recovered copy" size="lg" onclose={() => (open = false)}>
    <p class="hint">
      Highlighted words are not in the note. Copy what you want to keep, then discard the rest.
    </p>
    <div class="copy" {@attach show}></div>
    {#snippet actions()}
      <Button variant="danger" onclick={() => ondiscard().catch(toastError)}>Discard copy</Button>
      {#if window.isSecureContext}
        <Button variant="primary" onclick={() => copyAll().catch(toastError)}>Copy all</Button>
      {/if}
    {/snippet}
  </Dialog>
{/if}

<style>
  .copy {
    --text-book: 1rem;
    flex: 1;
    min-height: 0;
    padding: var(--space-4) var(--space-5);
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
  }

  .copy :global(.missing) {
    background: var(--highlight);
  }
</style>
