<script lang="ts">
  import { compile, type ExportFormat, type Routes } from '@inkwarden/protocol'
  import Download from '@lucide/svelte/icons/download'
  import { onMount } from 'svelte'
  import { api, errorBody } from '../api'
  import { whenSaved } from '../editor/saving'
  import { getProject } from '../project/project.svelte'
  import { Button, Dialog, ErrorNotice } from '../ui'
  import { count, figure } from '../wording'
  import Progress from './Progress.svelte'
  import { download } from './requests'
  import { Stoppable } from './stoppable.svelte'

  let { onclose }: { onclose: () => void } = $props()

  const formats: Record<ExportFormat, { name: string; about: string }> = {
    docx: {
      name: 'Word (.docx)',
      about: 'The manuscript for an editor, with comments, and suggestions as tracked changes.',
    },
    epub: {
      name: 'E-book (EPUB)',
      about: 'The manuscript for a reader, without comments or pending suggestions.',
    },
    md: { name: 'Markdown', about: 'The manuscript and then every other note, as one text file.' },
    ink: {
      name: 'ink',
      about: 'The branching story as a script, for Inky and for game engines that play ink.',
    },
    archive: {
      name: 'Archive',
      about: 'The whole project, with its trash, versions and pictures. Import it to get the project back.',
    },
  }
  const named = 3

  const project = getProject()
  const work = new Stoppable()
  const id = $props.id()
  let format: ExportFormat = $state('docx')
  let summary: Routes['GET /api/projects/:project/export/summary']['reply'] | undefined = $state.raw()

  const offered = $derived(
    Object.entries(formats).filter(([value]) => value !== 'ink' || project.access.switches.branching),
  )

  const scope = $derived.by(() => {
    if (format === 'ink') {
      const { scenes, chapters } = compile(project.story)
      return `${count(scenes.size, 'scene')} in ${count(chapters.size, 'chapter')}.`
    }
    if (format === 'md' || format === 'archive') return 'Every note is included.'
    if (!summary) return ''
    const { chapters, words, leftOut } = summary
    const size = `${chapters > 0 ? `${count(chapters, 'chapter')}, ` : ''}${count(words, 'word')}.`
    const titles = leftOut.slice(0, named).map((title) => `“${title}”`)
    const more = leftOut.length > named ? ` and ${figure(leftOut.length - named)} more` : ''
    return leftOut.length > 0 ? `${size} Not part of the manuscript: ${titles.join(', ')}${more}.` : size
  })

  function save(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    return work.run(async (signal) => {
      await whenSaved()
      await download(project.id, format, signal)
      onclose()
    })
  }

  onMount(() => {
    api('GET /api/projects/:project/export/summary', { params: { project: project.id } }).then(
      (reply) => (summary = reply),
      (error) => (work.error = errorBody(error)),
    )
    return () => work.stop()
  })
</script>

<Dialog title="Export" {onclose}>
  <ErrorNotice error={work.error} />
  <form {id} class="stack" onsubmit={save}>
    <fieldset class="stack" aria-label="Format" disabled={work.busy}>
      {#each offered as [value, { name, about }] (value)}
        <label>
          <input
            type="radio"
            name="format"
            {value}
            bind:group={format}
            data-autofocus={value === format || undefined}
          />
          <span class="name">{name}</span>
          <span class="hint">{about}</span>
        </label>
      {/each}
    </fieldset>
    <p class="hint scope" role="status">{scope}</p>
  </form>

  {#snippet actions()}
    {#if work.busy}
      <Progress label="Preparing the file…" onstop={() => work.stop()} />
    {:else}
      <Button variant="ghost" onclick={onclose}>Cancel</Button>
      <Button variant="primary" type="submit" form={id} icon={Download}>Export</Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  form {
    --gap: var(--space-3);
  }

  fieldset {
    --gap: var(--space-2);
  }

  label {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: center;
    gap: 0 var(--space-3);
    padding: 0.625rem var(--space-3);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    cursor: pointer;
  }

  label:has(:checked) {
    border-color: var(--accent);
    background: var(--accent-soft);
  }

  input {
    margin: 0;
  }

  .name {
    font-weight: 500;
  }

  label .hint {
    grid-column: 2;
  }

  .scope {
    min-height: 3em;
    overflow-wrap: anywhere;
  }
</style>
