<script lang="ts">
  import { limits, type RecordOf } from '@inkwarden/protocol'
  import Check from '@lucide/svelte/icons/check'
  import Grid from '@lucide/svelte/icons/grid-3x3'
  import Plus from '@lucide/svelte/icons/plus'
  import { getProject } from '../../project/project.svelte'
  import { Button } from '../../ui'
  import { threadColour } from '../colours'
  import RecordDialog from '../fields/RecordDialog.svelte'
  import SavedText from '../fields/SavedText.svelte'
  import { getLens } from '../lens.svelte'
  import { byName } from '../names'
  import { creation, reported, updateRecord } from '../records'
  import Table from '../table/Table.svelte'
  import Vacant from '../Vacant.svelte'
  import ViewBar from '../ViewBar.svelte'
  import { plotRows, rangeOf, showRange } from './threads'

  const project = getProject()
  const lens = getLens()
  const editable = $derived(project.may('record.update'))
  let order: RecordOf<'thread'>['axis'] = $state('reading order')
  let editing: { record?: { id: string } } | undefined = $state.raw()

  const rows = $derived(plotRows(lens.story, order))
  const columns = $derived(
    lens.story
      .all('thread')
      .toSorted((a, b) => byName(a.name, b.name))
      .map((thread) => ({ thread, holds: rangeOf(lens.story, thread) })),
  )
  const texts = $derived(
    new Map(lens.story.all('cell').map(({ thread, scene, text }) => [thread + scene, text])),
  )

  /** A cell is a record only while it holds text. Emptying it leaves one that someone else has written in since. */
  const saver = (thread: string, scene: string) => async (text: string, was: string) => {
    const cell = project.story.referringTo(scene, 'cell').find((each) => each.thread === thread)
    if (!text.trim())
      return cell?.text !== was.trim() || reported(project.send([{ type: 'record.remove', record: cell.id }]))
    if (cell) return updateRecord(project, cell.id, { text }, { text: was })
    return reported(project.send([creation('cell', { thread, scene, text })]))
  }
</script>

<ViewBar title="Plot grid">
  {#if editable}<Button size="sm" icon={Plus} onclick={() => (editing = {})}>Add thread</Button>{/if}
  <select aria-label="Order of scenes" bind:value={order}>
    <option value="reading order">In reading order</option>
    <option value="story date">By story date</option>
  </select>
</ViewBar>

{#if columns.length === 0}
  <Vacant icon={Grid} title="No plot threads yet">
    {editable
      ? 'Add a thread for each line of the story, then note what happens to it scene by scene.'
      : 'Each thread will show what happens to it, scene by scene.'}
  </Vacant>
{:else}
  <Table label="Plot grid" width={11 + columns.length * 12} {rows}>
    {#snippet head()}
      <th scope="col" style:width="11rem">Scene</th>
      {#each columns as { thread } (thread.id)}
        <th scope="col" style:--colour={threadColour(thread.colour)}>
          <button class="thread" onclick={() => (editing = { record: thread })}>
            <span class="name truncate">{thread.name}</span>
            <span class="range truncate">{showRange(lens.story, thread)}</span>
          </button>
        </th>
      {/each}
    {/snippet}
    {#snippet cells(scene, near)}
      <th scope="row">
        <button class="scene" onclick={() => project.open(scene.id, { where: 'tab' })}>
          {scene.title}
          <span class="range truncate">
            {order === 'story date' ? (scene.date ?? 'Undated') : lens.story.findNote(scene.parent)?.title}
          </span>
        </button>
      </th>
      {#each columns as { thread, holds } (thread.id)}
        {const text = $derived(texts.get(thread.id + scene.id) ?? '')}
        {const within = $derived(holds(scene))}
        <td class={{ within }} style:--colour={threadColour(thread.colour)}>
          <div class={['cell', { filled: text || thread.resolvedIn === scene.id }]}>
            {#if near}
              <SavedText
                aria-label="{thread.name} in {scene.title}"
                placeholder={editable ? (within ? 'What happens' : 'Outside its range') : undefined}
                maxlength={limits.synopsis}
                readonly={!editable}
                value={text}
                save={saver(thread.id, scene.id)}
              />
            {:else}
              <p>{text}</p>
            {/if}
            {#if thread.resolvedIn === scene.id}<p class="mark row"><Check size={13} /> Resolves here</p>{/if}
            {#if text && !within}<p class="mark">Outside the thread’s range</p>{/if}
          </div>
        </td>
      {/each}
    {/snippet}
  </Table>
  {#if rows.length === 0}<Vacant title="No scenes yet">Each scene in the binder gets a row here.</Vacant>{/if}
{/if}

{#if editing}<RecordDialog of="thread" {...editing} onclose={() => (editing = undefined)} />{/if}

<style>
  button {
    display: grid;
    width: 100%;
    border-radius: var(--radius);
    color: var(--ink);
    text-align: left;
  }

  button:hover {
    color: var(--accent);
  }

  .name::before {
    display: inline-block;
    width: 0.625rem;
    height: 0.625rem;
    margin-right: 0.375rem;
    border-radius: 50%;
    background: var(--colour);
    content: '';
  }

  .name {
    font-weight: 600;
  }

  .range {
    color: var(--ink-faint);
    font: var(--text-xs) / 1.5 var(--font-ui);
  }

  .scene {
    padding: var(--space-1) 0.6875rem;
    font: var(--text-md) / 1.4 var(--font-book);
    overflow-wrap: anywhere;
  }

  td {
    position: relative;
  }

  .within::before {
    position: absolute;
    inset: 0 auto -1px 1.1875rem;
    border-left: 2px solid var(--colour);
    content: '';
    opacity: 0.55;
  }

  .cell {
    position: relative;
    margin: 2px var(--space-1);
    border-radius: var(--radius);
  }

  .cell:not(.filled):hover {
    background: var(--paper);
  }

  .cell:not(.filled, :hover) :global(textarea:not(:focus)::placeholder) {
    color: transparent;
  }

  .filled {
    background: color-mix(in oklab, var(--colour) 13%, var(--paper));
    box-shadow: inset 0 0 0 1px color-mix(in oklab, var(--colour) 40%, var(--paper));
  }

  p {
    padding: 0.4375rem 0.6875rem;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .mark {
    gap: var(--space-1);
    padding-top: 0;
    color: var(--ink-soft);
    font-size: var(--text-xs);
    font-weight: 500;
    white-space: normal;
  }
</style>
