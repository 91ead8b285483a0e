<!-- @component Where a replace would change words: by note, with a few passages of each, and in the details. -->
<script lang="ts">
  import type { DiffPart, ReplacedPassage, ReplacePreview } from '@inkwarden/protocol'
  import Lock from '@lucide/svelte/icons/lock'
  import { getProject } from '../project/project.svelte'
  import { Button, Diff } from '../ui'
  import { capital, figure } from '../wording'
  import type { Replacement } from './replacement.svelte'

  const pageSize = 40

  let { replacement, preview }: { replacement: Replacement; preview: ReplacePreview } = $props()
  const project = getProject()
  const { except } = $derived(replacement)
  let shown = $state(pageSize)

  function partsOf({ before, found, becomes, after }: ReplacedPassage, changes: boolean): DiffPart[] {
    const words: DiffPart[] = [
      { kind: 'removed', text: found },
      { kind: 'added', text: becomes },
    ]
    return [
      { kind: 'same' as const, text: before },
      ...(changes ? words : [{ kind: 'same' as const, text: found }]),
      { kind: 'same' as const, text: after },
    ].filter(({ text }) => text)
  }
</script>

{#if preview.details.length > 0}
  <div class="place">
    <label class="row">
      <input type="checkbox" bind:checked={replacement.details} />
      <span class="title">Titles, synopses and other details</span>
      <span class="hint">{figure(preview.details.length)}</span>
    </label>
    <ul class="plain-list hint inside">
      {#each preview.details.slice(0, shown) as { name, locked }, index (index)}
        <li>{capital(name)}{locked ? ' (locked, so it stays)' : ''}</li>
      {/each}
    </ul>
  </div>
{/if}
<ul class="plain-list" aria-label="Notes">
  {#each preview.notes.slice(0, shown) as { noteId, count, passages, locked } (noteId)}
    {const note = $derived(project.story.findNote(noteId))}
    {const parent = $derived(project.story.findNote(note?.parent))}
    {const changes = $derived(!locked && !except.has(noteId))}
    <li class="place">
      <label class="row">
        <input
          type="checkbox"
          checked={changes}
          disabled={locked}
          onchange={() => except.delete(noteId) || except.add(noteId)}
        />
        <span class="title truncate">
          {note?.title}
          {#if parent}<span class="hint">in {parent.title}</span>{/if}
        </span>
        {#if locked}<span class="row hint locked"><Lock size={13} /> Locked, so it stays</span>{/if}
        <span class="hint">{figure(count)}</span>
      </label>
      <div class="stack inside">
        {#each passages as passage, index (index)}<Diff parts={partsOf(passage, changes)} />{/each}
        {#if count > passages.length}<p class="hint">and {figure(count - passages.length)} more</p>{/if}
      </div>
    </li>
  {/each}
</ul>
{#if Math.max(preview.notes.length, preview.details.length) > shown}
  <Button size="sm" onclick={() => (shown += 5 * pageSize)}>Show more</Button>
{/if}

<style>
  .place {
    padding: var(--space-3) 0;
    border-top: 1px solid var(--line);
  }

  input {
    flex: none;
    width: 1rem;
    height: 1rem;
    margin: 0;
  }

  .title {
    flex: 1;
    font-weight: 500;
  }

  .title .hint {
    font-weight: 400;
  }

  .locked {
    gap: var(--space-1);
  }

  .inside {
    --gap: var(--space-2);
    margin-top: var(--space-1);
    padding-inline-start: var(--space-5);
    overflow-wrap: anywhere;
  }
</style>
