<!-- @component The project's pictures and sounds: upload, rename, listen and discard. -->
<script lang="ts">
  import { assetRules, discardAsset, libraryOf, limits, type Asset } from '@inkwarden/protocol'
  import Images from '@lucide/svelte/icons/images'
  import Trash from '@lucide/svelte/icons/trash-2'
  import { getProject } from '../project/project.svelte'
  import { offerUndo } from '../project/undo'
  import { EmptyState, ErrorNotice, IconButton } from '../ui'
  import { FileDrop } from '../ui/file-drop.svelte'
  import SavedText from '../views/fields/SavedText.svelte'
  import { reported, updateRecord } from '../views/records'
  import AssetPreview from './AssetPreview.svelte'
  import { addToLibrary, Upload } from './upload.svelte'
  import UploadButton from './UploadButton.svelte'

  const project = getProject()
  const upload = new Upload()
  const editable = $derived(project.may('record.create'))
  const shelves = $derived([
    { label: 'Pictures', assets: libraryOf(project.story, 'image') },
    { label: 'Sounds', assets: libraryOf(project.story, 'sound') },
  ])
  const add = (files: File[]) => upload.each(files, (file, signal) => addToLibrary(project, file, { signal }))
  const drop = new FileDrop(({ files }) => add([...files]))
  const formats = Object.values(assetRules)
    .map(({ noun, formats, bytes }) => `A ${noun} can be ${formats}, up to ${bytes / 1e6} MB.`)
    .join(' ')

  const discard = ({ id, name }: Asset) =>
    reported(project.send([discardAsset(id)]).then((card) => offerUndo(`Discarded “${name}”.`, card)))
</script>

<div class={['stack', { over: drop.over }]} {...editable ? drop.handlers : {}}>
  {#if editable}
    <div class="row adding">
      <UploadButton {upload} kinds={['image', 'sound']} multiple onfiles={add}>Upload files</UploadButton>
      <p class="hint">{formats}</p>
    </div>
    <ErrorNotice error={upload.error} />
  {/if}
  {#each shelves.filter(({ assets }) => assets.length > 0) as { label, assets } (label)}
    <ul class="plain-list" aria-label={label}>
      {#each assets as asset (asset.id)}
        <li class="stack">
          <AssetPreview {asset} />
          <div class="row">
            <div class="name">
              <SavedText
                aria-label="Name of {asset.name}"
                value={asset.name}
                save={(name) => updateRecord(project, asset.id, { name })}
                onenter={() => undefined}
                maxlength={limits.title}
                readonly={!editable}
                required
              />
            </div>
            {#if project.story.dependants(asset.id).length > 0}
              <span class="hint">In use</span>
            {:else if editable}
              <IconButton icon={Trash} label="Discard {asset.name}" onclick={() => discard(asset)} />
            {/if}
          </div>
        </li>
      {/each}
    </ul>
  {:else}
    <EmptyState icon={Images} title="No pictures or sounds yet">
      {editable ? 'Upload some, or drop the files here.' : 'An editor can upload some.'}
    </EmptyState>
  {/each}
</div>

<style>
  .over {
    border-radius: var(--radius);
    outline: 2px dashed var(--accent);
    outline-offset: var(--space-1);
  }

  .adding {
    flex-wrap: wrap;
  }

  .adding p {
    flex: 1 1 16rem;
  }

  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(15rem, 100%), 1fr));
    gap: var(--space-4);
  }

  li {
    gap: var(--space-2);
  }

  .name {
    flex: 1;
    min-width: 0;
  }
</style>
