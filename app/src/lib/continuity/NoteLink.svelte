<!-- @component A note's title, which opens it: in a tab with Mod held, and beside the page with Alt too. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { getProject, type Passage } from '../project/project.svelte'
  import { getLens } from '../views/lens.svelte'

  interface Props {
    noteId: string
    show?: Passage
    /** In place of the title. */
    children?: Snippet
    class?: string
  }

  let { noteId, show, children, class: look }: Props = $props()
  const project = getProject()
  const lens = getLens()
  const note = $derived(lens.story.findNote(noteId))

  function open({ ctrlKey, metaKey, altKey }: MouseEvent): void {
    void project.open(noteId, { show, where: ctrlKey || metaKey ? (altKey ? 'split' : 'tab') : undefined })
  }
</script>

{#if note}
  <button type="button" class={look ?? 'title'} onclick={open}>
    {#if children}{@render children()}{:else}{note.title}{/if}
  </button>
{/if}

<style>
  button {
    min-height: 1.5rem;
    text-align: left;
    overflow-wrap: anywhere;
  }

  .title {
    color: var(--accent);
  }

  .title:hover {
    text-decoration: underline;
    text-underline-offset: 0.15em;
  }
</style>
