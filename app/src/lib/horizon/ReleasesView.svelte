<script lang="ts">
  import type { RecordOf } from '@inkwarden/protocol'
  import ArrowDown from '@lucide/svelte/icons/arrow-down'
  import ArrowUp from '@lucide/svelte/icons/arrow-up'
  import BookMarked from '@lucide/svelte/icons/book-marked'
  import Pencil from '@lucide/svelte/icons/pencil'
  import Plus from '@lucide/svelte/icons/plus'
  import Trash from '@lucide/svelte/icons/trash-2'
  import NoteChips from '../chat/NoteChips.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, EmptyState, IconButton, toastError } from '../ui'
  import RecordDialog from '../views/fields/RecordDialog.svelte'
  import ViewBar from '../views/ViewBar.svelte'
  import { count } from '../wording'
  import RemoveDialog from './RemoveDialog.svelte'
  import { notesByRelease } from './revealed'
  import TagDialog from './TagDialog.svelte'

  type Release = RecordOf<'release'>

  const project = getProject()
  let editing: { record?: Release } | undefined = $state.raw()
  let removing: Release | undefined = $state.raw()
  let tagging = $state(false)

  const releases = $derived(project.story.releases)
  const revealed = $derived(notesByRelease(project.story))
  const editable = $derived(project.may('record.update'))
  const idsOf = (release?: string) => (revealed.get(release) ?? []).map(({ id }) => id)
  const manuscriptWords = ({ id }: Release) =>
    (revealed.get(id) ?? [])
      .filter(({ kind }) => kind === 'scene' || kind === 'chapter')
      .reduce((sum, note) => sum + (project.words.get(note.id) ?? 0), 0)

  async function move(release: Release, other: Release | undefined, step: number): Promise<void> {
    if (!other) return
    const button = document.activeElement
    const order = other.order === release.order ? other.order + step / 2 : other.order
    await project
      .send([
        { type: 'record.update', record: release.id, fields: { order } },
        { type: 'record.update', record: other.id, fields: { order: release.order } },
      ])
      .catch(toastError)
    // An element that is moved in the page loses the focus.
    if (button instanceof HTMLElement && document.activeElement === document.body) button.focus()
  }
</script>

<ViewBar title="Releases" horizon={false}>
  {#if editable}<Button size="sm" icon={Plus} onclick={() => (editing = {})}>Add release</Button>{/if}
  <p class="hint">In the order that readers get them. A note takes its folder’s unless it has its own.</p>
</ViewBar>

<div class="view">
  {#if releases.length === 0}
    <EmptyState icon={BookMarked} title="No releases yet">
      A release is a book, a part or an episode. Say which one reveals each note, and you can look at the
      story as a reader knows it by then.
    </EmptyState>
  {:else}
    <div class="stack page">
      <ol class="plain-list stack">
        {#each releases as release, index (release.id)}
          {const ids = $derived(idsOf(release.id))}
          {const ships = $derived(project.story.findNote(release.ships))}
          <li class="stack release">
            <div class="row head">
              <h2 class="truncate">{release.title}</h2>
              {#if editable}
                <IconButton
                  icon={ArrowUp}
                  label="Move “{release.title}” earlier"
                  aria-disabled={index === 0}
                  onclick={() => move(release, releases[index - 1], -1)}
                />
                <IconButton
                  icon={ArrowDown}
                  label="Move “{release.title}” later"
                  aria-disabled={index === releases.length - 1}
                  onclick={() => move(release, releases[index + 1], 1)}
                />
                <IconButton
                  icon={Pencil}
                  label="Edit “{release.title}”"
                  onclick={() => (editing = { record: release })}
                />
                <IconButton
                  icon={Trash}
                  label="Remove “{release.title}”"
                  onclick={() => (removing = release)}
                />
              {/if}
            </div>
            <p class="hint">
              {#if ships}Ships “{ships.title}”.{/if}
              {ids.length > 0
                ? `Reveals ${count(ids.length, 'note')}, with ${count(manuscriptWords(release), 'word')} of manuscript.`
                : 'Reveals nothing yet. Choose what it ships, or choose it in a note’s details.'}
            </p>
            <NoteChips {ids} label="Revealed by {release.title}" />
          </li>
        {/each}
      </ol>
      {#if revealed.has(undefined)}
        <div class="stack release untagged">
          <div class="row head">
            <h2>No release</h2>
            {#if editable}<Button size="sm" onclick={() => (tagging = true)}>
                Tag at first mention…
              </Button>{/if}
          </div>
          <p class="hint">{count(idsOf().length, 'note')}, hidden as of every release.</p>
          <NoteChips ids={idsOf()} label="Notes with no release" />
        </div>
      {/if}
    </div>
  {/if}
</div>

{#if editing}<RecordDialog of="release" record={editing.record} onclose={() => (editing = undefined)} />{/if}
{#if removing}<RemoveDialog release={removing} onclose={() => (removing = undefined)} />{/if}
{#if tagging}<TagDialog onclose={() => (tagging = false)} />{/if}

<style>
  .view {
    flex: 1;
    min-height: 0;
    padding: var(--space-4) var(--space-4) var(--space-6);
    overflow-y: auto;
  }

  .page {
    max-width: 48rem;
    margin-inline: auto;
  }

  .release {
    --gap: var(--space-2);
    padding: var(--space-3) var(--space-4) var(--space-4);
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--raised);
  }

  .untagged {
    border: 1px dashed var(--line-strong);
    background: none;
  }

  .head {
    gap: var(--space-1);
  }

  .head :global([aria-disabled='true']) {
    opacity: 0.35;
    cursor: default;
  }

  h2 {
    flex: 1;
    font: 500 var(--text-lg) / 1.4 var(--font-book);
  }
</style>
