<!-- @component Notes as small buttons that open them. -->
<script lang="ts">
  import { kindIcons } from '../binder/kinds'
  import { whereFor } from '../palette/keys'
  import { getProject } from '../project/project.svelte'

  let { ids, label }: { ids: readonly string[]; label: string } = $props()
  const project = getProject()
  const mostAtFirst = 24
  let all = $state(false)

  const notes = $derived([...new Set(ids)].flatMap((id) => project.story.findNote(id) ?? []))
  const shown = $derived(all ? notes : notes.slice(0, mostAtFirst))
</script>

{#if notes.length > 0}
  <ul class="plain-list row" aria-label={label}>
    {#each shown as note (note.id)}
      {const Glyph = $derived(kindIcons[note.kind])}
      <li>
        <button
          type="button"
          class="row"
          onclick={(event) => project.open(note.id, { where: whereFor(event) })}
        >
          <Glyph size={12} /><span class="truncate">{note.title}</span>
        </button>
      </li>
    {/each}
    {#if notes.length > mostAtFirst}
      <li>
        <button type="button" class="row" onclick={() => (all = !all)}>
          {all ? 'Show fewer' : `${notes.length - mostAtFirst} more`}
        </button>
      </li>
    {/if}
  </ul>
{/if}

<style>
  ul {
    flex-wrap: wrap;
    gap: var(--space-1);
  }

  li {
    min-width: 0;
  }

  button {
    gap: var(--space-1);
    max-width: 100%;
    min-height: 1.5rem;
    padding-inline: var(--space-2);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    color: var(--ink-soft);
    font-size: var(--text-xs);
  }

  button:hover {
    background: var(--hover);
  }
</style>
