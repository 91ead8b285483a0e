<script lang="ts" module>
  /** By project, so that the next result is one keystroke away after opening the first. */
  const lastQueries: Record<string, string> = {}
</script>

<script lang="ts">
  import { limits, type SearchHit } from '@inkwarden/protocol'
  import type { ErrorBody } from '@inkwarden/protocol/run'
  import { onMount } from 'svelte'
  import { api, errorBody } from '../api'
  import { kindIcons } from '../binder/kinds'
  import Finder from '../palette/Finder.svelte'
  import type { Where } from '../project/layout'
  import { getProject } from '../project/project.svelte'
  import { ErrorNotice } from '../ui'
  import { count } from '../wording'
  import { passageOf, piecesOf } from './hits'

  let { onclose }: { onclose: () => void } = $props()
  const project = getProject()
  let query = $state(lastQueries[project.id] ?? '')
  let answer: { hits: SearchHit[]; total: number; query: string } = $state.raw({
    hits: [],
    total: 0,
    query: '',
  })
  let error: ErrorBody | undefined = $state.raw()
  let searching: Promise<void> | undefined
  let stale = false
  let limit: number = limits.searchHitsMost

  /** One request at a time: what is typed or committed meanwhile is searched when that has answered. */
  function search(): void {
    stale = true
    searching ??= catchUp().finally(() => (searching = undefined))
  }

  async function catchUp(): Promise<void> {
    while (stale) {
      stale = false
      const q = (lastQueries[project.id] = query.trim())
      const request = { params: { project: project.id }, query: { q, limit } }
      try {
        // An empty query is sent too: the server builds its index while the first word is typed.
        answer = { query: q, ...(await api('GET /api/projects/:project/search', request)) }
        error = undefined
      } catch (cause) {
        answer = { query: q, hits: [], total: 0 }
        error = errorBody(cause)
      }
    }
  }

  onMount(() => {
    search()
    // Typing that was still on its way to the server arrives as a new revision.
    return project.onSignal(({ type }) => type === 'revision' && search())
  })

  function open(hit: SearchHit, where: Where | undefined): void {
    void project.open(hit.noteId, { where, show: passageOf(hit) })
  }

  function type(typed: string): void {
    query = typed
    limit = limits.searchHitsMost
    search()
  }

  function more(): void {
    const { hits, total } = answer
    if (hits.length === total || answer.query !== query.trim()) return
    limit = hits.length + limits.searchHitsMost
    search()
  }

  const status = $derived(answer.query && !error ? count(answer.total, 'note') : '')
</script>

<Finder
  title="Search the project"
  placeholder="Search the project…"
  bind:query={() => query, type}
  choices={answer.hits}
  settle={async () => searching}
  onchoose={open}
  onend={more}
  {status}
  {onclose}
>
  {#snippet row(hit)}
    {const note = $derived(project.story.findNote(hit.noteId))}
    {const Glyph = $derived(kindIcons[note?.kind ?? 'note'])}
    <div class="row head">
      <Glyph size={15} />
      <span class="title truncate">{hit.title}</span>
      <span class="place truncate">{project.story.findNote(note?.parent)?.title}</span>
    </div>
    <p class="passage" dir="auto">
      {#each piecesOf(hit) as { text, marked }, index (index)}{#if marked}<mark>
            {text}
          </mark>{:else}{text}{/if}{/each}
    </p>
  {/snippet}
  {#snippet empty()}
    {#if error}
      <ErrorNotice {error} />
    {:else}
      {#if answer.query}<p>No note has all of that. Try fewer words.</p>{/if}
      <p class="hint">
        Every word must appear. Put "a phrase" in quotes, leave out a -word, or allow this or that.
      </p>
    {/if}
  {/snippet}
</Finder>

<style>
  .head {
    color: var(--ink-faint);
  }

  .title {
    flex: 1;
    color: var(--ink);
    font-weight: 500;
  }

  .place {
    max-width: 40%;
    font-size: var(--text-xs);
  }

  .passage {
    margin: 2px 0 0 calc(15px + var(--space-2));
    color: var(--ink-soft);
    font: var(--text-md) / 1.55 var(--font-book);
    overflow-wrap: anywhere;
  }

  mark {
    border-radius: 2px;
    background: var(--highlight);
    color: var(--ink);
  }
</style>
