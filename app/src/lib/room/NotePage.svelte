<script lang="ts">
  import { limits } from '@inkwarden/protocol'
  import Lock from '@lucide/svelte/icons/lock'
  import { untrack } from 'svelte'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { ChapterFace } from '../branching/chapter-face.svelte'
  import FaceSwitch from '../branching/FaceSwitch.svelte'
  import NoteText from '../details/NoteText.svelte'
  import Editor from '../editor/Editor.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button } from '../ui'
  import Lazy from '../views/Lazy.svelte'
  import NoteView from '../views/NoteView.svelte'
  import { fillsPage } from '../views/views'
  import Contents from './Contents.svelte'

  const props: { noteId: string } = $props()
  /** Each note gets a page of its own, so whatever is saved while this one closes goes to the right note. */
  const noteId = untrack(() => props.noteId)
  const project = getProject()
  const actions = getNoteActions()
  const note = $derived(project.story.storedNote(noteId))
  const face = new ChapterFace(project, noteId)
  const drawn = $derived(face.graph || (note !== undefined && fillsPage(note.kind)))
  let sheet: HTMLElement
  /** The editor puts its toolbar and its status here. */
  let bar: HTMLElement | undefined = $state()

  $effect(() => {
    if (actions.unnamed !== noteId) return
    actions.unnamed = undefined
    // After a closing drawer has handed back the focus.
    requestAnimationFrame(() => {
      sheet?.querySelector('textarea')?.focus()
      sheet?.querySelector('textarea')?.select()
    })
  })
</script>

<div class="bar" bind:this={bar}></div>

<!-- The keyboard must be able to scroll a page that has nothing to edit. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<article
  class={{ drawn }}
  aria-labelledby="title-{noteId}"
  tabindex={drawn || project.may('text.type', noteId) ? undefined : 0}
>
  <div class="sheet" bind:this={sheet}>
    <h1 id="title-{noteId}" class="visually-hidden">{note?.title}</h1>
    {#if note?.parent && !drawn}
      <p class="path hint truncate">
        {project.story
          .ancestors(note)
          .map(({ title }) => title)
          .reverse()
          .join(' / ')}
      </p>
    {/if}
    <div class="title">
      <NoteText
        {noteId}
        bare
        aria-label="Title"
        placeholder="Title"
        maxlength={limits.title}
        read={({ title }) => title}
        write={(title) => ({ title })}
        required
        onenter={() => sheet.querySelector<HTMLElement>('[contenteditable=true]')?.focus()}
        onleave={(before) => actions.renamed(noteId, before)}
      />
      {#if face.offered}<FaceSwitch {face} />{/if}
    </div>
    {#if note?.locked}
      <div class="locked row hint">
        <Lock size={14} />
        <p role="status">This note is locked, so nobody can change it.</p>
        {#if project.may('note.lock', noteId)}
          <Button size="sm" onclick={() => actions.lock(noteId, false)}>Unlock</Button>
        {/if}
      </div>
    {/if}
    {#if !drawn}
      <Contents {noteId} />
      {#key project.epoch}{#if bar}<Editor {noteId} {bar} />{/if}{/key}
      <NoteView {noteId} />
    {/if}
  </div>
  {#if face.graph}
    <Lazy load={() => import('../branching/graph/ChapterGraph.svelte')} props={{ noteId }} />
  {:else if drawn}<NoteView {noteId} />{/if}
</article>

<style>
  .bar {
    flex: none;
  }

  article {
    position: relative;
    flex: 1;
    padding-inline: clamp(1.25rem, 5%, 3rem);
    overflow-y: auto;
    outline-offset: -2px;
    scrollbar-gutter: stable;
  }

  .sheet {
    position: relative;
    max-width: var(--measure);
    margin-inline: auto;
    padding-top: clamp(1rem, 5%, 3rem);
  }

  .path {
    font-size: var(--text-xs);
  }

  .title {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    align-items: center;
    column-gap: var(--space-3);
    margin-bottom: 1.25rem;
    font: 500 var(--text-title) / 1.45 var(--font-book);
    letter-spacing: -0.01em;
  }

  .locked {
    margin: calc(-1 * var(--space-3)) 0 var(--space-5);
  }

  .drawn {
    display: flex;
    flex-direction: column;
    padding: 0;
    overflow: hidden;
    scrollbar-gutter: auto;
  }

  .drawn .sheet {
    max-width: none;
    margin: 0;
    padding: 0 var(--space-5);
  }

  .drawn .title {
    margin-bottom: var(--space-2);
    font-size: var(--text-xl);
  }

  .drawn .locked {
    margin: 0 0 var(--space-2);
  }
</style>
