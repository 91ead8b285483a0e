<script lang="ts">
  import { limits, type RecordOf } from '@inkwarden/protocol'
  import GripHorizontal from '@lucide/svelte/icons/grip-horizontal'
  import { kindIcons } from '../../binder/kinds'
  import { getProject } from '../../project/project.svelte'
  import SavedText from '../fields/SavedText.svelte'
  import { getLens } from '../lens.svelte'
  import { updateRecord } from '../records'
  import { cardSize } from './spots'

  interface Props {
    card: RecordOf<'canvasCard'>
    editable: boolean
    /** It has just been added, so the cursor goes to it and `onwriting` is called. */
    fresh: boolean
    onwriting: () => void
  }

  let { card, editable, fresh, onwriting }: Props = $props()
  const project = getProject()
  const lens = getLens()
  const note = $derived(lens.story.findNote(card.note))
  const saver = (id: string) => (text: string, was: string) =>
    updateRecord(project, id, { text }, { text: was })
  let element: HTMLElement

  // A card is hidden, and cannot take the focus, until the board has measured it.
  $effect(() => {
    if (!fresh) return
    let frame = requestAnimationFrame(function enter() {
      const field = element.querySelector('textarea')
      field?.focus({ preventScroll: true })
      if (document.activeElement === field) onwriting()
      else frame = requestAnimationFrame(enter)
    })
    return () => cancelAnimationFrame(frame)
  })
</script>

<div bind:this={element} class={['card', note ? 'note' : 'free']} style:width="{cardSize.x}px">
  {#if note}
    {const Icon = $derived(kindIcons[note.kind])}
    <p class="title"><Icon size={15} /><span>{note.title}</span></p>
    {#if note.synopsis}<p class="synopsis hint">{note.synopsis}</p>{/if}
  {:else}
    <div class="grip">
      {#if editable}<GripHorizontal size={14} />{/if}
    </div>
    <SavedText
      bare
      class="nodrag nopan"
      aria-label="Card text"
      placeholder={editable ? 'Write something' : undefined}
      rows={2}
      maxlength={limits.synopsis}
      readonly={!editable}
      value={card.text ?? ''}
      save={saver(card.id)}
    />
  {/if}
</div>

<style>
  .card {
    padding: var(--space-3);
    border: 1px solid var(--line-strong);
    border-radius: inherit;
    background: var(--raised);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  .free {
    padding-top: 0;
    border-color: color-mix(in oklab, var(--warning) 30%, var(--paper));
    background: var(--warning-soft);
  }

  .free:focus-within {
    border-color: var(--accent);
  }

  .grip {
    display: grid;
    place-items: center;
    height: 1.25rem;
    color: var(--ink-faint);
  }

  .title {
    display: flex;
    gap: var(--space-2);
    font: 500 var(--text-md) / 1.4 var(--font-book);
  }

  .title :global(svg) {
    margin-top: 2px;
    color: var(--ink-faint);
  }

  .synopsis {
    display: -webkit-box;
    margin-top: var(--space-1);
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 4;
    line-clamp: 4;
  }
</style>
