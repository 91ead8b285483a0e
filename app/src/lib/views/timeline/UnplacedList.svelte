<script lang="ts">
  import { count } from '../../wording'
  import type { Unplaced } from './moments'

  let { unplaced, onchoose }: { unplaced: Unplaced[]; onchoose: (subject: Unplaced) => void } = $props()
  const unreadable = $derived(unplaced.filter(({ note, field }) => note[field]))
  const undated = $derived(unplaced.filter(({ note, field }) => !note[field]))
  const summary = $derived(
    [
      unreadable.length > 0 && `${count(unreadable.length, 'date')} that cannot be read`,
      undated.length > 0 && count(undated.length, 'undated scene'),
    ].filter(Boolean),
  )
</script>

<details>
  <summary>Not on the timeline: {summary.join(', ')}</summary>
  <ul class="plain-list">
    {#each [...unreadable, ...undated] as each (each.note.id + each.field)}
      {const { note, field } = $derived(each)}
      <li>
        <button class="row" onclick={() => onchoose(each)}>
          <span class="truncate">{note.title}</span>
          <span class={['hint truncate', { unreadable: note[field] }]}>
            {note[field] ? `${field === 'date' ? '' : field} “${note[field]}”` : 'no date'}
          </span>
        </button>
      </li>
    {/each}
  </ul>
</details>

<style>
  details {
    flex: none;
    border-top: 1px solid var(--line);
    background: var(--panel);
    font-size: var(--text-sm);
  }

  summary {
    padding: var(--space-2) var(--space-4);
    outline-offset: -2px;
    color: var(--ink-soft);
    cursor: pointer;
  }

  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(18rem, 100%), 1fr));
    max-height: 30dvh;
    padding: 2px var(--space-2) var(--space-2);
    overflow-y: auto;
  }

  button {
    width: 100%;
    min-height: var(--control-sm);
    padding-inline: var(--space-2);
    border-radius: var(--radius);
  }

  button:hover {
    background: var(--hover);
  }

  .unreadable {
    color: var(--warning);
  }
</style>
