<script lang="ts">
  import FileUp from '@lucide/svelte/icons/file-up'
  import { Button } from '../ui'
  import { dropped, picked, type ChosenFile } from './chosen-files'

  let { onchoose }: { onchoose: (files: Promise<ChosenFile[]>) => void } = $props()

  let over = $state(false)
  let filePicker: HTMLInputElement
  let folderPicker: HTMLInputElement

  function pick({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    if (input.files?.length) onchoose(Promise.resolve(picked(input.files)))
    input.value = ''
  }

  function ondragover(event: DragEvent): void {
    over = event.dataTransfer?.types.includes('Files') ?? false
    if (over) event.preventDefault()
  }

  function ondrop(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    over = false
    onchoose(dropped(event.dataTransfer))
  }
</script>

<!-- A drop that misses the zone would have the browser open the file in place of the app. -->
<svelte:window {ondragover} {ondrop} ondragleave={() => (over = false)} />

<div class={['zone', { over }]}>
  <FileUp size={28} />
  <p class="lead">Drop your manuscript here</p>
  <div class="row">
    <Button variant="primary" data-autofocus onclick={() => filePicker.click()}>Choose files</Button>
    <Button onclick={() => folderPicker.click()}>Choose a folder</Button>
  </div>
  <p class="hint">
    Word (.docx), text or Markdown; a folder or zip of those, such as an Obsidian vault; or an Inkwarden
    archive. You can check the chapters before anything is stored.
  </p>
  <input bind:this={filePicker} type="file" multiple hidden onchange={pick} />
  <input bind:this={folderPicker} type="file" webkitdirectory hidden onchange={pick} />
</div>

<style>
  .zone {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: var(--space-3);
    padding: var(--space-6) var(--space-4);
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius-lg);
    color: var(--ink-faint);
    text-align: center;
  }

  .over {
    border-color: var(--accent);
    background: var(--accent-soft);
  }

  .lead {
    color: var(--ink);
    font: 500 var(--text-lg) / 1.4 var(--font-book);
  }

  .hint {
    max-width: 26rem;
  }
</style>
