<script lang="ts">
  import type { Note } from '@inkwarden/protocol'
  import { flushSync } from 'svelte'
  import { getProject } from '../project/project.svelte'
  import { choicesFor, mentionAt } from './mentions'

  interface Props {
    value: string
    placeholder: string
    /** The notes that `@` offers. */
    notes: Note[]
    onpick: (note: Note) => void
    onsend: () => void
  }

  let { value = $bindable(), placeholder, notes, onpick, onsend }: Props = $props()
  const project = getProject()
  const id = $props.id()

  let box: HTMLTextAreaElement
  /** Set by typing, so that moving the caret across a finished mention does not open the list again. */
  let mention: ReturnType<typeof mentionAt> = $state.raw()
  let active = $state(0)
  const choices = $derived(mention ? choicesFor(mention.query, notes) : [])

  export function focus(): void {
    box.focus()
  }

  export function focusEnd(): void {
    box.focus()
    box.setSelectionRange(box.value.length, box.value.length)
  }

  function oninput(): void {
    mention = mentionAt(box.value, box.selectionStart)
    active = 0
  }

  function pick(note: Note): void {
    if (!mention) return
    const before = `${value.slice(0, mention.start)}@${note.title} `
    value = before + value.slice(mention.start + 1 + mention.query.length).replace(/^ /, '')
    mention = undefined
    onpick(note)
    flushSync()
    box.setSelectionRange(before.length, before.length)
  }

  function onkeydown(event: KeyboardEvent): void {
    // Enter also ends an input method's composition, which Safari reports only by this key code.
    if (event.isComposing || event.keyCode === 229 || event.shiftKey) return
    const { key } = event
    const choice = choices[active]
    if (choice && (key === 'Enter' || key === 'Tab')) pick(choice)
    else if (choice && key === 'ArrowDown') active = (active + 1) % choices.length
    else if (choice && key === 'ArrowUp') active = (active + choices.length - 1) % choices.length
    else if (choice && key === 'Escape') mention = undefined
    else if (key === 'Enter') onsend()
    else return
    event.preventDefault()
    event.stopPropagation()
  }
</script>

{#if choices.length > 0}
  <div id="{id}-notes" class="choices" role="listbox" aria-label="Notes to mention">
    {#each choices as note, index (note.id)}
      <button
        id="{id}-{index}"
        type="button"
        class="row"
        role="option"
        tabindex="-1"
        aria-selected={index === active}
        onmousedown={(event) => event.preventDefault()}
        onpointermove={() => (active = index)}
        onclick={() => pick(note)}
      >
        <span class="truncate">{note.title}</span>
        <span class="hint truncate">{project.story.findNote(note.parent)?.title ?? note.kind}</span>
      </button>
    {/each}
  </div>
{/if}
<textarea
  bind:this={box}
  bind:value
  rows="2"
  aria-label="Message"
  aria-autocomplete="list"
  aria-controls={choices.length > 0 ? `${id}-notes` : undefined}
  aria-activedescendant={choices.length > 0 ? `${id}-${active}` : undefined}
  enterkeyhint="send"
  {placeholder}
  {oninput}
  {onkeydown}
  onblur={() => (mention = undefined)}></textarea>

<style>
  textarea {
    min-height: calc(2lh + var(--space-3));
    max-height: 14lh;
    padding: var(--space-2) var(--space-3) var(--space-1);
    border: 0;
    outline: none;
    background: none;
    resize: none;
    field-sizing: content;
  }

  .choices {
    position: absolute;
    inset: auto 0 calc(100% + var(--space-1));
    z-index: var(--layer-menu);
    padding: var(--space-1);
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--raised);
    box-shadow: var(--shadow);
  }

  button {
    justify-content: space-between;
    width: 100%;
    min-height: var(--control-sm);
    padding: 0 var(--space-2);
    border-radius: var(--radius);
    font-size: var(--text-sm);
  }

  .hint {
    flex-shrink: 100;
    font-size: var(--text-xs);
  }

  [aria-selected='true'] {
    background: var(--hover);
  }
</style>
