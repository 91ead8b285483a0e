<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2'
  import { getProject } from '../project/project.svelte'
  import { Button, Dialog, EmptyState } from '../ui'
  import { capital, count } from '../wording'
  import { kindIcons } from './kinds'
  import { getNoteActions } from './note-actions.svelte'

  let { onclose }: { onclose: () => void } = $props()
  const project = getProject()
  const actions = getNoteActions()

  const trashed = $derived([...project.notes.values()].filter(({ trashedWith }) => trashedWith !== null))
  const roots = $derived(
    trashed
      .filter(({ id, trashedWith }) => id === trashedWith)
      .sort((a, b) => a.title.localeCompare(b.title)),
  )
</script>

<Dialog title="Trash" {onclose}>
  {#if roots.length > 0}
    <ul class="plain-list stack">
      {#each roots as { id, kind, title } (id)}
        {const Glyph = $derived(kindIcons[kind])}
        {const inside = $derived(trashed.filter(({ trashedWith }) => trashedWith === id).length - 1)}
        <li class="row">
          <Glyph size={16} />
          <div>
            <p class="title truncate">{title}</p>
            <p class="hint">
              {capital(kind)} · {inside > 0
                ? `${count(inside, 'note')} inside`
                : count(project.words.get(id) ?? 0, 'word')}
            </p>
          </div>
          {#if project.may('note.restore', id)}
            <Button size="sm" aria-label="Restore {title}" onclick={() => actions.restore(id)}>
              Restore
            </Button>
          {/if}
        </li>
      {/each}
    </ul>
  {:else}
    <EmptyState icon={Trash} title="The trash is empty">
      A note that you move here keeps its text and versions, and can be restored at any time.
    </EmptyState>
  {/if}
</Dialog>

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
