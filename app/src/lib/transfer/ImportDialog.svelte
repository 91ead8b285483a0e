<script lang="ts">
  import { limits, type Corrections, type ImportPreview } from '@inkwarden/protocol'
  import type { Api } from '@inkwarden/agent-client/api'
  import Undo from '@lucide/svelte/icons/undo-2'
  import { onMount } from 'svelte'
  import { session } from '../account/session.svelte'
  import { Button, Confirm, Dialog, ErrorNotice, Field, Notice } from '../ui'
  import { count } from '../wording'
  import { picked, snapshotOf, type ChosenFile } from './chosen-files'
  import DropZone from './DropZone.svelte'
  import Progress from './Progress.svelte'
  import { uploader } from './requests'
  import { Split } from './split.svelte'
  import SplitEditor from './SplitEditor.svelte'
  import { Stoppable } from './stoppable.svelte'

  interface Props {
    workspaceId: string
    /** Chosen already. For a drop, give the promise from `dropped`, which also finds what is in a folder. */
    files?: Iterable<File> | Promise<ChosenFile[]>
    onclose: () => void
  }

  let { workspaceId, files, onclose }: Props = $props()

  const work = new Stoppable()
  const id = $props.id()
  let found: { files: ChosenFile[]; preview: ImportPreview; split: Split } | undefined = $state.raw()
  let title = $state('')
  let own: boolean | undefined = $state()
  let sent = $state(0)
  let leaving = $state(false)

  const contents = $derived.by(() => {
    if (!found) return ''
    const { preview, split } = found
    const chapters = split.rows.filter(({ kind }) => kind === 'chapter').length
    return [
      chapters > 0 ? count(chapters, 'chapter') : count(split.rows.length, 'note'),
      count(preview.words, 'word'),
      preview.comments > 0 && count(preview.comments, 'comment'),
      preview.suggestions > 0 && count(preview.suggestions, 'suggestion'),
    ]
      .filter(Boolean)
      .join(' · ')
  })

  function sender(chosen: ChosenFile[], corrections: Corrections = {}): Api {
    sent = 0
    return uploader(chosen, corrections, (share) => (sent = share))
  }

  function read(choice: Promise<ChosenFile[]>): Promise<void> {
    return work.run(async (signal) => {
      const chosen = await snapshotOf(await choice)
      const params = { workspace: workspaceId }
      const preview = await sender(chosen)('POST /api/workspaces/:workspace/imports/preview', {
        params,
        signal,
      })
      found = { files: chosen, preview, split: new Split(preview) }
      title = preview.title
      own = undefined
    })
  }

  function store(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    const { files: chosen, split } = found!
    const corrections = {
      title: title.trim() || undefined,
      outline: split.changed ? split.outline : undefined,
    }
    return work.run(async (signal) => {
      const request = { params: { workspace: workspaceId }, query: { own: own === true }, signal }
      const { projectId } = await sender(chosen, corrections)(
        'POST /api/workspaces/:workspace/imports',
        request,
      )
      await session.enter(projectId)
      onclose()
    })
  }

  onMount(() => {
    if (files) void read(files instanceof Promise ? files : Promise.resolve(picked(files)))
    return () => work.stop()
  })
</script>

{#snippet actions()}
  {#if work.busy}
    <Progress label={sent < 1 ? 'Sending…' : 'Importing…'} share={sent} onstop={() => work.stop()} />
  {:else}
    <Button
      variant="ghost"
      onclick={() => {
        found = undefined
        work.error = undefined
      }}
    >
      Choose another file
    </Button>
    <Button variant="primary" type="submit" form="{id}-answer">Import</Button>
  {/if}
{/snippet}

<Dialog
  title="Import a manuscript"
  size={found ? 'lg' : 'wide'}
  filled={found !== undefined || work.busy}
  onclose={() => (found?.split.changed ? (leaving = true) : onclose())}
  actions={found && actions}
>
  <ErrorNotice error={work.error} />
  {#if found}
    {const { preview, split } = $derived(found)}
    <div class="preview stack" inert={work.busy}>
      <Field label="Title">
        {#snippet children(control)}
          <input
            {...control}
            maxlength={limits.title}
            bind:value={title}
            {@attach (input) => (work.busy ? undefined : input.focus())}
          />
        {/snippet}
      </Field>
      <div class="contents stack">
        <div class="row">
          <p role="status">{contents}</p>
          {#if split.changed}<Button size="sm" variant="ghost" icon={Undo} onclick={() => split.undo()}>
              Undo
            </Button>{/if}
        </div>
        <SplitEditor {split} readonly={preview.isArchive} />
      </div>
      {#if preview.notices.length > 0}
        <Notice tone="warning">
          <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
          <ul
            class="plain-list notices"
            aria-label="Flattened or left out"
            tabindex={preview.notices.length > 3 ? 0 : undefined}
          >
            {#each preview.notices as notice, index (index)}<li>{notice}</li>{/each}
          </ul>
        </Notice>
      {/if}
      <form id="{id}-answer" onsubmit={store}>
        <fieldset aria-describedby="{id}-why">
          <legend>Is this your own writing?</legend>
          <div class="row answers">
            <label class="row">
              <input type="radio" name="own" required value={true} bind:group={own} /> Yes, it is mine
            </label>
            <label class="row">
              <input type="radio" name="own" required value={false} bind:group={own} /> No, or not all of it
            </label>
          </div>
          <p class="hint" id="{id}-why">
            Text from elsewhere can hide instructions for an AI, so after reading it the agent asks before it
            changes anything.
          </p>
        </fieldset>
      </form>
    </div>
  {:else if work.busy}
    <div class="waiting">
      <Progress
        label={sent < 1 ? 'Sending…' : 'Finding the chapters…'}
        share={sent}
        onstop={() => work.stop()}
      />
    </div>
  {:else}
    <DropZone onchoose={read} />
  {/if}
</Dialog>

{#if leaving}
  <Confirm
    title="Leave without importing?"
    action="Leave"
    onconfirm={async () => onclose()}
    onclose={() => (leaving = false)}
  >
    <p>Your corrections to the chapters will be lost.</p>
  </Confirm>
{/if}

<style>
  .preview {
    --gap: var(--space-3);
    flex: 1;
  }

  .contents {
    --gap: var(--space-1);
    flex: 1;
  }

  .contents .row {
    justify-content: space-between;
    min-height: var(--control-sm);
    color: var(--ink-soft);
  }

  .notices[tabindex] {
    max-height: 5.25rem;
    overflow-y: auto;
  }

  legend {
    font-weight: 500;
  }

  .answers {
    flex-wrap: wrap;
    gap: 0 var(--space-5);
  }

  label {
    min-height: var(--control);
  }

  label input {
    margin: 0;
  }

  .waiting {
    padding: var(--space-7) 0;
  }
</style>
