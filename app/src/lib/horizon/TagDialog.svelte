<!-- @component Proposes a release for each note that has none, and gives it to those that the writer leaves ticked. -->
<script lang="ts">
  import type { FirstMention } from '@inkwarden/protocol'
  import { onMount } from 'svelte'
  import { SvelteSet } from 'svelte/reactivity'
  import { api } from '../api'
  import { whenSaved } from '../editor/saving'
  import { getProject } from '../project/project.svelte'
  import { Button, Dialog, EmptyState, ErrorNotice, Spinner, Task, toast } from '../ui'
  import { count } from '../wording'

  let { onclose }: { onclose: () => void } = $props()
  const project = getProject()
  const loading = new Task()
  const saving = new Task()
  const skipped = new SvelteSet<string>()
  let proposals: FirstMention[] | undefined = $state.raw()

  const rows = $derived(
    (proposals ?? []).flatMap((proposal) => {
      const note = project.story.findNote(proposal.note)
      return note ? { ...proposal, title: note.title, locked: note.locked } : []
    }),
  )
  const chosen = $derived(rows.filter(({ note, locked }) => !locked && !skipped.has(note)))

  const load = () =>
    loading.run(async () => {
      await whenSaved()
      proposals = await api('GET /api/projects/:project/first-mentions', { params: { project: project.id } })
    })
  onMount(() => void load())

  async function tag(): Promise<void> {
    const releases = Object.fromEntries(chosen.map(({ note, release }) => [note, release]))
    const tagged = count(chosen.length, 'note')
    if (!(await saving.run(() => project.send([{ type: 'note.release', releases }])))) return
    toast(`Tagged ${tagged}.`)
    onclose()
  }
</script>

<Dialog title="Tag at first mention" {onclose}>
  {#if loading.error}
    <ErrorNotice error={loading.error}>
      {#snippet actions()}<Button size="sm" onclick={load}>Try again</Button>{/snippet}
    </ErrorNotice>
  {:else if !proposals}
    <p class="row hint"><Spinner /> Looking through the manuscript…</p>
  {:else if rows.length === 0}
    <EmptyState title="Nothing to tag">
      No released scene names a note that has no release. Choose a note’s release in its details.
    </EmptyState>
  {:else}
    <p class="hint">
      A release reveals all of a note. Untick any that tell more than the reader knows by then.
    </p>
    {#each project.story.releases as release (release.id)}
      {const first = $derived(rows.filter((row) => row.release === release.id))}
      {#if first.length > 0}
        <fieldset>
          <legend>{release.title}</legend>
          {#each first as { note, title, scene, locked } (note)}
            {const inside = $derived(project.story.below(note).length)}
            <label class="row">
              <input
                type="checkbox"
                disabled={locked}
                bind:checked={
                  () => !locked && !skipped.has(note), (on) => (on ? skipped.delete(note) : skipped.add(note))
                }
              />
              <span class="truncate">
                {title}{inside > 0 ? `, with ${count(inside, 'note')} inside` : ''}
              </span>
              <span class="hint truncate">
                {locked ? 'locked' : `in ${project.story.findNote(scene)?.title}`}
              </span>
            </label>
          {/each}
        </fieldset>
      {/if}
    {/each}
  {/if}
  <ErrorNotice error={saving.error} />
  {#snippet actions()}
    <Button onclick={onclose}>{rows.length > 0 ? 'Cancel' : 'Done'}</Button>
    {#if rows.length > 0}
      <Button variant="primary" busy={saving.busy} disabled={chosen.length === 0} onclick={tag}>
        Tag {count(chosen.length, 'note')}
      </Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  legend {
    font-weight: 600;
  }

  label {
    min-height: var(--control-sm);
  }

  label .hint {
    flex-shrink: 100;
    margin-left: auto;
  }
</style>
