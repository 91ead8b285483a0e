<script lang="ts">
  import type { Version } from '@inkwarden/protocol'
  import { canEdit } from '@inkwarden/protocol/rules'
  import { onMount } from 'svelte'
  import { api } from '../api'
  import { whenSaved } from '../editor/saving'
  import { getProject } from '../project/project.svelte'
  import { offerUndo } from '../project/undo'
  import { Button, Dialog, Diff, EmptyState, ErrorNotice, Spinner, Tabs, Task } from '../ui'
  import { count, moment } from '../wording'
  import { compare, paragraphs, type Passage } from './compare'

  interface Props {
    noteId: string
    version: Version
    onclose: () => void
    /** The list of versions is out of date. */
    onchange: () => Promise<void>
  }

  let { noteId, version, onclose, onchange }: Props = $props()
  const project = getProject()
  const params = $derived({ project: project.id, version: version.id })
  const loading = new Task()
  const acting = new Task()
  const tabs = [
    { id: 'changes', label: 'Changes since' },
    { id: 'text', label: 'Its text' },
  ]

  let tab: string | undefined = $state()
  let text: string[] = $state.raw([])
  let passages: Passage[] | undefined = $state.raw()
  let deleting = $state(false)

  onMount(() => {
    void loading.run(async () => {
      await whenSaved()
      const { blocks, present } = await api('GET /api/projects/:project/versions/:version', { params })
      text = paragraphs(blocks)
      passages = compare(text, paragraphs(present))
    })
  })

  async function restore(): Promise<void> {
    const { id, title } = version
    const note = noteId
    await whenSaved()
    const card = await project.send([{ type: 'text.restore', note, version: id }])
    offerUndo(`Restored “${title}”.`, card)
    await finish()
  }

  async function remove(): Promise<void> {
    await api('DELETE /api/projects/:project/versions/:version', { params })
    await finish()
  }

  async function finish(): Promise<void> {
    await onchange()
    onclose()
  }
</script>

<Dialog title={version.title} size="lg" flush {onclose}>
  <p class="when hint">{moment(version.createdAt)} · {count(version.words, 'word')}</p>
  <Tabs label="Version" {tabs} bind:value={tab}>
    {#snippet panel(id, shown)}
      <div class="text stack">
        <ErrorNotice error={shown ? (acting.error ?? loading.error) : undefined} />
        {#if !shown || !passages}
          {#if loading.busy}<Spinner label="Loading" />{/if}
        {:else if id === 'text'}
          {#each text as paragraph, index (index)}<p class="paragraph">{paragraph}</p>{/each}
        {:else if passages.every((passage) => 'same' in passage)}
          <EmptyState title="The same words">The note reads now as it did in this version.</EmptyState>
        {:else}
          {#each passages as passage, index (index)}
            {#if 'changed' in passage}
              <Diff parts={passage.changed} />
            {:else}
              <p class="same row">{count(passage.same.length, 'paragraph')} unchanged</p>
            {/if}
          {/each}
        {/if}
      </div>
    {/snippet}
  </Tabs>
  {#snippet actions()}
    {#if deleting}
      <p class="start" role="alert">Delete this version for good?</p>
      <Button variant="ghost" onclick={() => (deleting = false)} {@attach (button) => button.focus()}>
        Keep it
      </Button>
      <Button variant="danger" busy={acting.busy} onclick={() => acting.run(remove)}>Delete version</Button>
    {:else}
      {#if canEdit(project.access.role)}
        <div class="start"><Button variant="ghost" onclick={() => (deleting = true)}>Delete…</Button></div>
      {/if}
      {#if project.may('text.restore', noteId)}
        <Button variant="primary" busy={acting.busy} onclick={() => acting.run(restore)}>
          Restore this version
        </Button>
      {:else}
        <Button onclick={onclose}>Done</Button>
      {/if}
    {/if}
  {/snippet}
</Dialog>

<style>
  .when {
    padding-inline: var(--space-5);
  }

  .text {
    padding: var(--space-5);
    font: var(--text-lg) / 1.65 var(--font-book);
  }

  .paragraph {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .same {
    color: var(--ink-faint);
    font: var(--text-xs) var(--font-ui);
  }

  .same::before,
  .same::after {
    flex: 1;
    border-top: 1px solid var(--line);
    content: '';
  }

  .start {
    margin-right: auto;
  }
</style>
