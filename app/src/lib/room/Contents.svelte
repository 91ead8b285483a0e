<!-- @component What a folder or a chapter holds, as a table of contents. -->
<script lang="ts">
  import { getProject } from '../project/project.svelte'
  import { count } from '../wording'

  let { noteId }: { noteId: string } = $props()
  const project = getProject()
  const inside = $derived(project.story.children(noteId))
</script>

{#if inside.length > 0}
  <ol class="plain-list" aria-label="Contents">
    {#each inside as { id, title, synopsis } (id)}
      <li>
        <button onclick={() => project.open(id)}>
          <span class="title">{title}</span>
          <span class="hint">{count(project.totalWords(id), 'word')}</span>
          {#if synopsis}<span class="synopsis hint">{synopsis}</span>{/if}
        </button>
      </li>
    {/each}
  </ol>
{/if}

<style>
  ol {
    margin-bottom: var(--space-6);
    border-top: 1px solid var(--line);
  }

  button {
    display: grid;
    grid-template-columns: 1fr auto;
    align-items: baseline;
    gap: 2px var(--space-4);
    width: 100%;
    padding-block: var(--space-3);
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
    text-align: left;
  }

  .title {
    font: var(--text-book) / 1.4 var(--font-book);
  }

  button:hover .title {
    color: var(--accent);
  }

  .synopsis {
    grid-column: 1 / -1;
  }
</style>
