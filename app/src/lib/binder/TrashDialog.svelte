<script lang="ts">
  import { unusedAssets, type Note } from '@inkwarden/protocol'
  import Image from '@lucide/svelte/icons/image'
  import Trash from '@lucide/svelte/icons/trash-2'
  import { getProject } from '../project/project.svelte'
  import { Button, Confirm, Dialog, EmptyState, IconButton } from '../ui'
  import { capital, count } from '../wording'
  import { kindIcons } from './kinds'
  import { getNoteActions } from './note-actions.svelte'

  let { onclose }: { onclose: () => void } = $props()
  const project = getProject()
  const actions = getNoteActions()

  const trashed = $derived(
    [...project.story.records.values()].filter(
      (record): record is Note => record.type === 'note' && record.trashedWith !== null,
    ),
  )
  const roots = $derived(
    trashed
      .filter(({ id, trashedWith }) => id === trashedWith)
      .sort((a, b) => a.title.localeCompare(b.title)),
  )
  const unused = $derived(unusedAssets(project.story))
  const pictures = $derived(unused.length)
  const files = $derived(count(pictures, unused.every(({ kind }) => kind === 'image') ? 'picture' : 'file'))
  /** What is about to be deleted for good: one trashing, or with no `root` all of them. */
  let doomed: { root?: Note } | undefined = $state.raw()

  const takenBy = (root?: Note) => trashed.filter(({ trashedWith }) => !root || trashedWith === root.id)
  const wordsIn = (notes: Note[]) =>
    count(
      notes.reduce((sum, { id }) => sum + (project.words.get(id) ?? 0), 0),
      'word',
    )
</script>

{#snippet emptying()}
  <Button variant="danger" onclick={() => (doomed = {})}>Empty the trash</Button>
{/snippet}

<Dialog title="Trash" size="wide" {onclose} actions={roots.length + pictures > 0 ? emptying : undefined}>
  {#if roots.length + pictures > 0}
    <ul class="plain-list stack">
      {#each roots as root (root.id)}
        {const { id, kind, title } = $derived(root)}
        {const Glyph = $derived(kindIcons[kind])}
        {const taken = $derived(takenBy(root))}
        <li class="row">
          <Glyph size={16} />
          <div>
            <p class="title truncate">{title}</p>
            <p class="hint">
              {capital(kind)} ·
              {#if taken.length > 1}{count(taken.length - 1, 'note')} inside ·{/if}
              {wordsIn(taken)}
            </p>
          </div>
          {#if project.may('note.restore', id)}
            <Button size="sm" aria-label="Restore {title}" onclick={() => actions.restore(id)}>
              Restore
            </Button>
          {/if}
          <IconButton icon={Trash} label="Delete {title} for good" onclick={() => (doomed = { root })} />
        </li>
      {/each}
      {#if pictures > 0}
        <li class="row">
          <Image size={16} />
          <div>
            <p class="title">{files} no longer in use</p>
            <p class="hint">Emptying the trash frees the storage.</p>
          </div>
        </li>
      {/if}
    </ul>
  {:else}
    <EmptyState icon={Trash} title="The trash is empty">
      A note that you move here keeps its text and versions, and can be restored at any time.
    </EmptyState>
  {/if}
</Dialog>

{#if doomed}
  {const root = $derived(doomed?.root)}
  {const going = $derived(takenBy(root))}
  <Confirm
    title={root ? `Delete “${root.title}” for good?` : 'Empty the trash?'}
    action="Delete for good"
    onconfirm={() => project.send([{ type: 'trash.empty', note: root?.id }])}
    onclose={() => (doomed = undefined)}
  >
    <p>
      {#if going.length > 0}
        This deletes {count(going.length, 'note')} and {wordsIn(going)}, with versions, comments and pictures.
        In anyone’s chat that read them, the agent’s answers from then on are erased too.
      {:else}
        This deletes {files}.
      {/if}
      It cannot be undone.
    </p>
  </Confirm>
{/if}

<style>
  li {
    gap: var(--space-3);
    color: var(--ink-faint);
  }

  li div {
    flex: 1;
    min-width: 0;
  }

  .title {
    color: var(--ink);
    font-weight: 500;
  }
</style>
