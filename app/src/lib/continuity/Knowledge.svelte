<!-- @component The secrets that a character knows, or is wrong about, and since when. -->
<script lang="ts">
  import RecordList from '../views/fields/RecordList.svelte'
  import { getLens } from '../views/lens.svelte'
  import NoteLink from './NoteLink.svelte'

  let { noteId }: { noteId: string } = $props()
  const lens = getLens()

  const rows = $derived(
    lens.story
      .referringTo(noteId, 'knowledge', 'character')
      .sort((a, b) => lens.story.position(a.scene ?? '') - lens.story.position(b.scene ?? ''))
      .map((record) => ({
        ...record,
        editLabel: `Edit what they know of ${lens.story.findNote(record.secret)?.title}`,
      })),
  )
</script>

<RecordList
  of="knowledge"
  title="What they know"
  addLabel="Add knowledge"
  invitation="Add a secret and the scene where they learn it, to be warned if it comes up sooner."
  preset={{ character: noteId }}
  {rows}
>
  {#snippet row({ secret, scene, mistaken })}
    <div>
      <NoteLink noteId={secret} />
      <span class="hint">
        {#if scene}
          {mistaken ? 'Mistaken about it from' : 'Learned in'}
          <NoteLink noteId={scene} />
        {:else}
          {mistaken ? 'Mistaken about it from the start' : 'Always knew'}
        {/if}
      </span>
    </div>
  {/snippet}
</RecordList>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 var(--space-3);
  }
</style>
