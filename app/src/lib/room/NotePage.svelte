<script lang="ts">
  import { limits } from '@inkwarden/protocol'
  import Lock from '@lucide/svelte/icons/lock'
  import { untrack } from 'svelte'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import NoteText from '../details/NoteText.svelte'
  import Editor from '../editor/Editor.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button } from '../ui'
  import Contents from './Contents.svelte'

  const props: { noteId: string } = $props()
  /** Each note gets a page of its own, so whatever is saved while this one closes goes to the right note. */
  const noteId = untrack(() => props.noteId)
  const project = getProject()
  const actions = getNoteActions()
  const note = $derived(project.notes.get(noteId))
  let sheet: HTMLElement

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

<!-- The keyboard must be able to scroll a page that has nothing to edit. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<article aria-labelledby="page-title" tabindex={project.may('text.type', noteId) ? undefined : 0}>
  <div class="sheet" bind:this={sheet}>
    <h1 id="page-title" class="visually-hidden">{note?.title}</h1>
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
      />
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
    <Contents {noteId} />
    {#key project.epoch}<Editor {noteId} />{/key}
  </div>
</article>

<style>
  article {
    position: relative;
    flex: 1;
    padding-inline: clamp(1.25rem, 4vw, 3rem);
    overflow-y: auto;
    outline-offset: -2px;
    scrollbar-gutter: stable;
  }

  .sheet {
    position: relative;
    max-width: var(--measure);
    margin-inline: auto;
    padding-top: clamp(1rem, 5vw, 4rem);
  }

  .title {
    margin-bottom: 1.25rem;
    font: 500 var(--text-title) / 1.45 var(--font-book);
    letter-spacing: -0.01em;
  }

  .locked {
    margin: calc(-1 * var(--space-3)) 0 var(--space-5);
  }
</style>
