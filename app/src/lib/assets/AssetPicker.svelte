<!-- @component Chooses a picture or a sound from the project's library, or uploads one. -->
<script lang="ts">
  import { assetRules, libraryOf, type AssetKind } from '@inkwarden/protocol'
  import { getProject } from '../project/project.svelte'
  import { ErrorNotice } from '../ui'
  import { FileDrop } from '../ui/file-drop.svelte'
  import Picker from '../views/fields/Picker.svelte'
  import AssetPreview from './AssetPreview.svelte'
  import { addToLibrary, Upload } from './upload.svelte'
  import UploadButton from './UploadButton.svelte'

  interface Props {
    kind: AssetKind
    value: string | undefined
    /** It may resolve, but never reject, once `value` is up to date. */
    onchoose: (id: string | undefined) => unknown
    readonly?: boolean
    id?: string
    'aria-label'?: string
    'aria-describedby'?: string
  }

  let { kind, value, onchoose, readonly, ...control }: Props = $props()
  const project = getProject()
  const upload = new Upload()
  const drop = new FileDrop(({ files }) => add([...files]))
  const asset = $derived(project.story.find('asset', value))
  const picks = () => libraryOf(project.story, kind).map(({ id, name }) => ({ id, label: name }))

  function add(files: File[]): Promise<void> {
    // The choice belongs to what the picker stood for when the upload began.
    const choose = onchoose
    return upload.each(files.slice(0, 1), async (file, signal) =>
      choose(await addToLibrary(project, file, { kind, signal })),
    )
  }
</script>

<div class={['stack', { over: drop.over }]} {...readonly ? {} : drop.handlers}>
  <div class="row">
    <Picker {...control} value={asset && { id: asset.id, label: asset.name }} {picks} {onchoose} {readonly} />
    {#if !readonly}
      <UploadButton {upload} kinds={[kind]} onfiles={add}>
        Upload<span class="visually-hidden">{` a ${assetRules[kind].noun}`}</span>
      </UploadButton>
    {/if}
  </div>
  {#if asset}<AssetPreview {asset} />{/if}
  <ErrorNotice error={upload.error} />
</div>

<style>
  .stack {
    position: relative;
    gap: var(--space-2);
    border-radius: var(--radius);
  }

  .over {
    outline: 2px dashed var(--accent);
    outline-offset: var(--space-1);
  }
</style>
