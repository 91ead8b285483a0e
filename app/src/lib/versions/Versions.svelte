<script lang="ts">
  import { limits, type Version } from '@inkwarden/protocol'
  import { canEdit } from '@inkwarden/protocol/rules'
  import type { ErrorBody } from '@inkwarden/protocol/run'
  import History from '@lucide/svelte/icons/history'
  import { onMount } from 'svelte'
  import { api, errorBody } from '../api'
  import { whenSaved } from '../editor/saving'
  import { getProject } from '../project/project.svelte'
  import { Button, EmptyState, ErrorNotice, Task } from '../ui'
  import { count, moment } from '../wording'
  import VersionDialog from './VersionDialog.svelte'

  let { noteId }: { noteId: string } = $props()
  const project = getProject()
  const params = $derived({ project: project.id, note: noteId })
  const editor = $derived(canEdit(project.access.role))
  const naming = new Task()
  /** Typing and runs signal many times a second, and any signal may mean a new version. */
  const reloadMilliseconds = 1_500

  let versions: Version[] | undefined = $state.raw()
  let error: ErrorBody | undefined = $state.raw()
  let opened: Version | undefined = $state.raw()
  let title = $state('')
  let latestLoad = 0

  /** Viewers and commenters never see AI, and these versions are named after it. */
  const shown = $derived(versions?.filter(({ kind }) => editor || (kind !== 'ai' && kind !== 'before-ai')))

  async function load(): Promise<void> {
    const turn = ++latestLoad
    try {
      const loaded = await api('GET /api/projects/:project/notes/:note/versions', { params })
      if (turn === latestLoad) [versions, error] = [loaded, undefined]
    } catch (cause) {
      if (turn === latestLoad) error = errorBody(cause)
    }
  }

  function name(event: SubmitEvent): void {
    event.preventDefault()
    const request = { params, body: { title } }
    void naming.run(async () => {
      await whenSaved()
      await api('POST /api/projects/:project/notes/:note/versions', request)
      title = ''
      await load()
    })
  }

  onMount(() => {
    let timer: ReturnType<typeof setTimeout> | undefined
    const stop = project.onSignal(() => {
      timer ??= setTimeout(() => {
        timer = undefined
        void load()
      }, reloadMilliseconds)
    })
    void load()
    return () => {
      stop()
      clearTimeout(timer)
    }
  })
</script>

<div class="versions stack">
  {#if editor}
    <form class="row" onsubmit={name}>
      <input
        bind:value={title}
        aria-label="Version name"
        placeholder="Name this version"
        required
        maxlength={limits.title}
      />
      <Button type="submit" aria-label="Save version" busy={naming.busy}>Save</Button>
    </form>
  {/if}
  <ErrorNotice error={naming.error ?? error} />

  {#if shown?.length}
    <ol class="plain-list" aria-label="Versions">
      {#each shown as version (version.id)}
        <li>
          <button class={version.kind} onclick={() => (opened = version)}>
            <span class="title truncate">{version.title}</span>
            <span class="hint">{moment(version.createdAt)} · {count(version.words, 'word')}</span>
          </button>
        </li>
      {/each}
    </ol>
  {:else if shown}
    <EmptyState icon={History} title="No versions yet">
      {editor
        ? 'Versions are kept as you write. Name one before a big change, to find it again.'
        : 'They will appear here as the note is written.'}
    </EmptyState>
  {/if}
</div>

{#if opened}
  <VersionDialog {noteId} version={opened} onclose={() => (opened = undefined)} onchange={load} />
{/if}

<style>
  .versions {
    gap: var(--space-3);
    padding: var(--space-4);
  }

  ol {
    margin-inline: calc(-1 * var(--space-2));
  }

  li button {
    display: grid;
    width: 100%;
    padding: var(--space-2);
    border-radius: var(--radius);
    text-align: left;
  }

  li button:hover {
    background: var(--hover);
  }

  .title {
    font-weight: 500;
  }

  .automatic .title {
    color: var(--ink-soft);
    font-weight: 400;
  }
</style>
