<!-- @component Opens the file chooser, and offers Stop while the files are being sent. -->
<script lang="ts">
  import { assetRules, type AssetKind } from '@inkwarden/protocol'
  import UploadIcon from '@lucide/svelte/icons/upload'
  import type { Snippet } from 'svelte'
  import { Button } from '../ui'
  import type { Upload } from './upload.svelte'

  interface Props {
    upload: Upload
    kinds: AssetKind[]
    multiple?: boolean
    onfiles: (files: File[]) => unknown
    children: Snippet
  }

  let { upload, kinds, multiple, onfiles, children }: Props = $props()
  let chooser: HTMLInputElement | undefined = $state()
</script>

<Button size="sm" icon={UploadIcon} busy={upload.busy} onclick={() => chooser?.click()}>
  {#if upload.progress}Uploading {upload.progress}{:else}{@render children()}{/if}
</Button>
{#if upload.busy}<Button size="sm" variant="ghost" onclick={() => upload.stop()}>Stop</Button>{/if}
<input
  bind:this={chooser}
  type="file"
  accept={kinds.map((kind) => assetRules[kind].accept).join()}
  {multiple}
  hidden
  onchange={({ currentTarget }) => {
    onfiles([...(currentTarget.files ?? [])])
    currentTarget.value = ''
  }}
/>
