<script lang="ts">
  import ChartGantt from '@lucide/svelte/icons/chart-gantt'
  import Plus from '@lucide/svelte/icons/plus'
  import ZoomIn from '@lucide/svelte/icons/zoom-in'
  import ZoomOut from '@lucide/svelte/icons/zoom-out'
  import { getProject } from '../../project/project.svelte'
  import { Button, IconButton } from '../../ui'
  import RecordDialog from '../fields/RecordDialog.svelte'
  import { getLens } from '../lens.svelte'
  import Vacant from '../Vacant.svelte'
  import ViewBar from '../ViewBar.svelte'
  import Chart from './Chart.svelte'
  import DatesDialog from './DatesDialog.svelte'
  import { timelineOf, type Choice, type Subject } from './moments'
  import UnplacedList from './UnplacedList.svelte'

  /** With a note, it is that note's own timeline. */
  let { noteId }: { noteId?: string } = $props()
  const project = getProject()
  const lens = getLens()
  const editable = $derived(project.may('record.create') && (!noteId || project.may('note.update', noteId)))
  let scenesBy: Choice['scenesBy'] | '' = $state('')
  let lives = $state(true)
  let zoom = $state(1)
  let editing: Subject | 'new' | undefined = $state.raw()

  const { lanes, unplaced } = $derived(
    timelineOf(lens.story, { scenesBy: scenesBy || undefined, lives, within: noteId }),
  )
  const onclose = () => (editing = undefined)
</script>

<ViewBar title={noteId ? undefined : 'Timeline'}>
  {#if editable}<Button size="sm" icon={Plus} onclick={() => (editing = 'new')}>Add event</Button>{/if}
  {#if !noteId}
    <select aria-label="Lanes for scenes" bind:value={scenesBy}>
      <option value="">Scenes together</option>
      <option value="viewpoint">By viewpoint</option>
      <option value="location">By place</option>
    </select>
    <label class="row"><input type="checkbox" bind:checked={lives} /> Births and deaths</label>
  {/if}
  <span>
    <IconButton icon={ZoomOut} label="Zoom out" onclick={() => (zoom = Math.max(0.25, zoom / Math.SQRT2))} />
    <IconButton icon={ZoomIn} label="Zoom in" onclick={() => (zoom = Math.min(4, zoom * Math.SQRT2))} />
  </span>
</ViewBar>

{#if lanes.length > 0}
  <Chart {lanes} {zoom} onchoose={(subject) => (editing = subject)} />
{:else}
  <div class="vacant">
    <Vacant icon={ChartGantt} title={noteId ? 'This timeline has no events yet' : 'Nothing has a date yet'}>
      {#if noteId}
        It shows the events anchored in it, such as a war or a family’s history.
        {#if editable}Add the first.{/if}
      {:else}
        {editable
          ? 'Give a scene its story date, or add an event.'
          : 'Dated scenes and events will be drawn here.'}
      {/if}
    </Vacant>
  </div>
{/if}
{#if unplaced.length > 0}<UnplacedList {unplaced} onchoose={(subject) => (editing = subject)} />{/if}

{#if editing === 'new'}
  <RecordDialog of="event" preset={noteId ? { note: noteId } : undefined} {onclose} />
{:else if editing && 'event' in editing}
  <RecordDialog of="event" record={editing.event} readonly={!editable} {onclose} />
{:else if editing}
  <DatesDialog noteId={editing.note.id} {onclose} />
{/if}

<style>
  label {
    gap: var(--space-1);
    color: var(--ink-soft);
  }

  span {
    display: flex;
  }

  .vacant {
    flex: 1;
  }
</style>
