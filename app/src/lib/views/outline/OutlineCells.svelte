<script lang="ts">
  import { limits, noteStatuses } from '@inkwarden/protocol'
  import ArrowUpRight from '@lucide/svelte/icons/arrow-up-right'
  import Plus from '@lucide/svelte/icons/plus'
  import { getNoteActions } from '../../binder/note-actions.svelte'
  import { fieldLabel } from '../../details/note-fields'
  import NoteField from '../../details/NoteField.svelte'
  import NoteText from '../../details/NoteText.svelte'
  import { getProject } from '../../project/project.svelte'
  import { IconButton, Select } from '../../ui'
  import { figure } from '../../wording'
  import { getLens } from '../lens.svelte'
  import type { OutlineRow } from './rows'

  interface Props {
    row: OutlineRow
    near: boolean
    /** It has just been added, so the cursor goes to its title and `onnaming` is called. */
    fresh: boolean
    onnaming: () => void
    onadd?: (kind: 'scene' | 'chapter') => void
  }

  let { row, near, fresh, onnaming, onadd }: Props = $props()
  const project = getProject()
  const actions = getNoteActions()
  const lens = getLens()
  const { note, depth, words, targetInside } = $derived(row)
  const { id: noteId, title, kind } = $derived(note)
  const editable = $derived(project.may('note.update', noteId))
  const isScene = $derived(lens.story.isScene(note))
  const isText = $derived(kind === 'scene' || kind === 'chapter')
  const target = $derived(note.targetWords ?? targetInside)
  let heading: HTMLElement

  $effect(() => {
    const field = fresh && near && heading.querySelector('textarea')
    if (fresh) heading.scrollIntoView({ block: 'nearest' })
    if (!field) return
    field.focus()
    field.select()
    onnaming()
  })
</script>

<th scope="row" bind:this={heading} aria-label={title}>
  <div class={['title', { group: kind !== 'scene' }]} style:margin-left="{Math.min(depth, 4) * 0.625}rem">
    {#if near}
      <NoteText
        {noteId}
        aria-label="Title of {title}"
        maxlength={limits.title}
        required
        read={(now) => now.title}
        write={(text) => ({ title: text })}
        onleave={(before) => actions.renamed(noteId, before)}
        onenter={() => heading.querySelector<HTMLElement>('.synopsis textarea')?.focus()}
      />
      <span class="tools">
        <IconButton
          icon={ArrowUpRight}
          label="Open {title}"
          onclick={() => project.open(noteId, { where: 'tab' })}
        />
        {#if onadd}
          <IconButton
            icon={Plus}
            label="Add a {isText ? 'scene' : 'chapter'} {kind === 'scene' ? 'after' : 'to'} {title}"
            onclick={() => onadd(isText ? 'scene' : 'chapter')}
          />
        {/if}
      </span>
      <div class="synopsis soft">
        <NoteText
          {noteId}
          aria-label="Synopsis of {title}"
          placeholder={editable ? 'What happens' : undefined}
          maxlength={limits.synopsis}
          read={({ synopsis }) => synopsis}
          write={(synopsis) => ({ synopsis })}
        />
      </div>
    {:else}
      <p>{title}</p>
      <p class="synopsis soft">{note.synopsis}</p>
    {/if}
  </div>
</th>
{#if near}
  <td class="status {note.status}">
    <Select
      aria-label="Status of {title}"
      options={noteStatuses}
      value={note.status}
      disabled={!editable}
      onchoose={(status) => actions.update(noteId, () => ({ status }))}
    />
  </td>
  {#each ['viewpoint', 'location', 'date'] as const as field (field)}
    {const label = $derived(fieldLabel(kind, field))}
    <td class="soft">
      {#if isScene || (isText && note[field])}
        <NoteField {note} {field} aria-label="{label} of {title}" placeholder={editable ? label : ''} />
      {/if}
    </td>
  {/each}
  <td class="soft">
    <div class="length">
      <p>{figure(words)}</p>
      {#if target}<span
          class={['meter', { met: words >= target }]}
          style:--share={Math.min(1, words / target)}
        ></span>{/if}
      {#if isText}
        <NoteField
          {note}
          field="targetWords"
          aria-label="Target length of {title}"
          placeholder={targetInside ? figure(targetInside) : editable ? 'Target' : ''}
        />
      {:else if target}
        <p class="hint">{figure(target)}</p>
      {/if}
    </div>
  </td>
{:else}
  <td colspan="5"></td>
{/if}

<style>
  :is(th, td) {
    --control: var(--control-sm);
    --field-padding: 0.1875rem 0.625rem;
  }

  td :global(:is(input, select)) {
    padding-block: 0.1875rem;
  }

  p {
    min-height: var(--control);
    padding: 0.1875rem 0.6875rem;
    overflow-wrap: anywhere;
  }

  .title {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    font: var(--text-md) / 1.4 var(--font-book);
  }

  .group {
    font-weight: 600;
  }

  .synopsis {
    grid-column: 1 / -1;
    font: var(--text-sm) / 1.5 var(--font-ui);
  }

  @media (hover: hover) {
    :global(tr:not(:hover, :focus-within)) .tools {
      opacity: 0;
    }
  }

  .soft,
  .status {
    color: var(--ink-soft);
  }

  .status :global(select) {
    padding-right: 0;
    background-position: right 2px center;
  }

  .revised {
    color: var(--accent);
  }

  .final {
    color: var(--success);
  }

  .length {
    font-variant-numeric: tabular-nums;
  }

  .length p {
    white-space: nowrap;
  }

  .length :global(textarea) {
    color: var(--ink-faint);
  }

  .meter {
    --fill: var(--accent);
    display: block;
    height: 3px;
    margin-inline: 0.6875rem;
    border-radius: 2px;
    background: linear-gradient(to right, var(--fill) calc(var(--share) * 100%), var(--line) 0);
  }

  .met {
    --fill: var(--success);
  }
</style>
