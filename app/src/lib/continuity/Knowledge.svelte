<!-- @component The secrets that a character knows, or is wrong about, and since when. -->
<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil'
  import Plus from '@lucide/svelte/icons/plus'
  import { getProject } from '../project/project.svelte'
  import { Button, IconButton } from '../ui'
  import RecordDialog from '../views/fields/RecordDialog.svelte'
  import { getLens } from '../views/lens.svelte'
  import NoteLink from './NoteLink.svelte'

  let { noteId }: { noteId: string } = $props()
  const project = getProject()
  const lens = getLens()
  const id = $props.id()
  const editable = $derived(project.may('record.update'))
  let editing: { record?: { id: string }; preset?: { character: string } } | undefined = $state.raw()

  const knowledge = $derived(
    lens.story
      .referringTo(noteId, 'knowledge', 'character')
      .sort((a, b) => lens.story.position(a.scene ?? '') - lens.story.position(b.scene ?? '')),
  )
</script>

<section aria-labelledby={id}>
  <div class="head row">
    <h2 {id}>What they know</h2>
    {#if editable}
      <Button
        size="sm"
        variant="ghost"
        icon={Plus}
        onclick={() => (editing = { preset: { character: noteId } })}
      >
        Add knowledge
      </Button>
    {/if}
  </div>
  {#if knowledge.length > 0}
    <ul class="plain-list">
      {#each knowledge as record (record.id)}
        <li class="row">
          <div>
            <NoteLink noteId={record.secret} />
            <span class="hint">
              {#if record.scene}
                {record.mistaken ? 'Mistaken about it from' : 'Learned in'}
                <NoteLink noteId={record.scene} />
              {:else}
                {record.mistaken ? 'Mistaken about it from the start' : 'Always knew'}
              {/if}
            </span>
          </div>
          {#if editable}
            <IconButton
              icon={Pencil}
              label="Edit what they know of {lens.story.findNote(record.secret)?.title}"
              onclick={() => (editing = { record })}
            />
          {/if}
        </li>
      {/each}
    </ul>
  {:else}
    <p class="hint">
      {editable
        ? 'Nothing yet. Add a secret and the scene where they learn it, to be warned if it comes up sooner.'
        : 'Nothing yet.'}
    </p>
  {/if}
</section>

{#if editing}<RecordDialog of="knowledge" {...editing} onclose={() => (editing = undefined)} />{/if}

<style>
  .row {
    justify-content: space-between;
  }

  .head {
    min-height: var(--control);
  }

  li {
    padding-block: var(--space-1);
    border-top: 1px solid var(--line);
  }

  li div {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 var(--space-3);
  }
</style>
