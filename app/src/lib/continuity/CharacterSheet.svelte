<!-- @component What a character knows, and scene by scene their date, age, place and knowledge. -->
<script lang="ts">
  import type { SheetRow } from '@inkwarden/protocol'
  import { api } from '../api'
  import { getProject } from '../project/project.svelte'
  import { getLens } from '../views/lens.svelte'
  import Awaited from './Awaited.svelte'
  import HorizonHint from './HorizonHint.svelte'
  import Knowledge from './Knowledge.svelte'
  import { Live } from './live.svelte'
  import NoteLink from './NoteLink.svelte'

  let { noteId }: { noteId: string } = $props()
  const project = getProject()
  const lens = getLens()
  const id = $props.id()
  const live = new Live(
    project,
    (asked) => api('GET /api/projects/:project/notes/:note/sheet', asked),
    () => noteId,
  )
  const knowledgeOf = ({ knows }: SheetRow) => knows.flatMap((id) => lens.story.find('knowledge', id) ?? [])
</script>

{#snippet scene(row: SheetRow)}
  <tr>
    <th scope="row">
      <NoteLink noteId={row.scene} />
      {#if row.presence !== 'linked'}<span class="hint">
          {row.presence ? 'Viewpoint' : 'Not present'}
        </span>{/if}
    </th>
    <td data-label="Date">{row.date ?? ''}</td>
    <td data-label="Age" class="age">{row.age ?? ''}</td>
    <td data-label="Place">
      {#if row.place}<NoteLink noteId={row.place} />{/if}
    </td>
    <td data-label="Knows">
      {#each knowledgeOf(row) as { id, secret, mistaken } (id)}
        {const learns = $derived(row.learns.includes(id))}
        <p class={{ learns }}>
          {learns ? (mistaken ? 'Misled:' : 'Learns:') : mistaken ? 'Mistaken:' : ''}
          {lens.story.findNote(secret)?.title}
        </p>
      {/each}
    </td>
  </tr>
{/snippet}

<div class="sheet stack">
  <HorizonHint hidden={!lens.story.has(noteId)} />
  {#if lens.story.has(noteId)}
    <Knowledge {noteId} />
    <section aria-labelledby={id}>
      <h2 {id}>Scene by scene</h2>
      <Awaited {live} waiting="Finding their scenes">
        {#snippet children(rows)}
          {#if rows.length > 0}
            <table aria-labelledby={id}>
              <thead>
                <tr>
                  {#each ['Scene', 'Date', 'Age', 'Place', 'Knows'] as name (name)}<th scope="col">
                      {name}
                    </th>{/each}
                </tr>
              </thead>
              <tbody>
                {#each rows.filter((row) => lens.story.has(row.scene)) as row (row.scene)}{@render scene(
                    row,
                  )}{/each}
              </tbody>
            </table>
          {:else}
            <p class="hint">
              In no scene yet. Make them a scene’s viewpoint, or link their name in it: Details lists where
              they are mentioned.
            </p>
          {/if}
        {/snippet}
      </Awaited>
    </section>
  {/if}
</div>

<style>
  .sheet {
    --gap: var(--space-5);
    font: var(--text-md) / 1.5 var(--font-ui);
    container-type: inline-size;
  }

  h2 {
    line-height: var(--control);
  }

  table {
    width: 100%;
    border-collapse: collapse;
    font-size: var(--text-sm);
    line-height: 1.25rem;
  }

  th,
  td {
    padding: var(--space-2) var(--space-3) var(--space-2) 0;
    font-weight: 400;
    text-align: left;
    vertical-align: top;
  }

  th :global(button),
  td :global(button) {
    margin-block: -2px;
    padding-block: 2px;
    overflow-wrap: break-word;
    vertical-align: top;
  }

  thead th {
    color: var(--ink-faint);
    font-weight: 500;
  }

  tbody tr {
    border-top: 1px solid var(--line);
  }

  td {
    color: var(--ink-soft);
  }

  th .hint {
    display: block;
    font-size: var(--text-xs);
  }

  .age {
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  .learns {
    color: var(--ink);
    font-weight: 600;
  }

  /* Too narrow for five columns: each scene becomes a short list. */
  @container (max-width: 28rem) {
    thead {
      position: absolute;
      clip-path: inset(50%);
    }

    tbody tr {
      display: block;
      padding-block: var(--space-2);
    }

    tbody th,
    td {
      display: block;
      padding: 0;
    }

    td {
      position: relative;
      padding-left: 3.5rem;
    }

    td::before {
      content: attr(data-label) / '';
      position: absolute;
      left: 0;
      color: var(--ink-faint);
    }

    td:empty {
      display: none;
    }

    th .hint {
      display: inline;
      margin-left: var(--space-2);
    }
  }
</style>
