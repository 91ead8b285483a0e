<!-- @component A titled list of one note's records of a type, each of which opens in the form that also adds one. -->
<script lang="ts" generics="Row extends { id: string; editLabel: string }">
  import Pencil from '@lucide/svelte/icons/pencil'
  import Plus from '@lucide/svelte/icons/plus'
  import type { Snippet } from 'svelte'
  import { getProject } from '../../project/project.svelte'
  import { Button, IconButton } from '../../ui'
  import type { Changes } from '../records'
  import type { FormType } from './forms'
  import RecordDialog from './RecordDialog.svelte'

  interface Props {
    of: FormType
    title: string
    addLabel: string
    /** The fields that a new one starts with. */
    preset: Changes
    /** `id` is the record's. */
    rows: readonly Row[]
    row: Snippet<[Row]>
    /** Why to add one, for an editor who finds none. */
    invitation: string
    /** As one field among others in the sidebar. */
    compact?: boolean
  }

  let { of, title, addLabel, preset, rows, row, invitation, compact }: Props = $props()
  const project = getProject()
  const id = $props.id()
  const editable = $derived(project.may('record.update'))
  let editing: { record?: { id: string }; preset?: Changes } | undefined = $state.raw()
  const add = () => (editing = { preset })
</script>

<section class={compact ? 'compact' : 'roomy'} aria-labelledby={id}>
  <div class="head row">
    <h2 {id}>{title}</h2>
    {#if editable && compact}
      <IconButton icon={Plus} label={addLabel} onclick={add} />
    {:else if editable}
      <Button size="sm" variant="ghost" icon={Plus} onclick={add}>{addLabel}</Button>
    {/if}
  </div>
  {#if rows.length > 0}
    <ul class="plain-list">
      {#each rows as record (record.id)}
        <li class="row">
          {@render row(record)}
          {#if editable}<IconButton
              icon={Pencil}
              label={record.editLabel}
              onclick={() => (editing = { record })}
            />{/if}
        </li>
      {/each}
    </ul>
  {:else}
    <p class="hint">None yet. {editable ? invitation : ''}</p>
  {/if}
</section>

{#if editing}<RecordDialog {of} {...editing} onclose={() => (editing = undefined)} />{/if}

<style>
  .row {
    justify-content: space-between;
  }

  .roomy .head {
    min-height: var(--control);
  }

  .roomy li {
    padding-block: var(--space-1);
    border-top: 1px solid var(--line);
  }

  .compact .row {
    align-items: start;
  }

  .compact h2 {
    color: var(--ink-soft);
    font-size: var(--text-sm);
    font-weight: 500;
    line-height: var(--control-sm);
  }
</style>
