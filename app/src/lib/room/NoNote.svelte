<!-- @component The page of a note that is in the trash or does not exist, or of a project that has none. -->
<script lang="ts">
  import Feather from '@lucide/svelte/icons/feather'
  import FileQuestion from '@lucide/svelte/icons/file-question-mark'
  import Trash from '@lucide/svelte/icons/trash-2'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, EmptyState } from '../ui'

  let { noteId }: { noteId?: string } = $props()
  const project = getProject()
  const notes = getNoteActions()
  const trashed = $derived(project.story.storedNote(noteId))
</script>

<div class="absent">
  <h1 class="visually-hidden">{project.title}</h1>
  {#if trashed?.trashedWith}
    {const root = $derived(trashed.trashedWith)}
    <EmptyState icon={Trash} title="“{trashed.title}” is in the trash">
      {#if root === trashed.id}
        Nothing in it is lost. Choose another note in the binder to go on.
      {:else}
        It went along with “{project.story.storedNote(root)?.title}”, and comes back with it.
      {/if}
      {#snippet actions()}
        {#if project.may('note.restore', root)}
          <Button onclick={() => notes.restore(root)}>Restore</Button>
        {/if}
      {/snippet}
    </EmptyState>
  {:else if project.story.binder.length === 0}
    <EmptyState icon={Feather} title="A blank page">
      {project.may('note.create')
        ? 'Begin with a scene. Chapters, characters and places can come later.'
        : 'Nothing has been written here yet. Come back once an editor has begun.'}
      {#snippet actions()}
        {#if project.may('note.create')}
          <Button variant="primary" onclick={() => notes.create('scene')}>Write the first scene</Button>
        {/if}
      {/snippet}
    </EmptyState>
  {:else if noteId !== undefined}
    <EmptyState icon={FileQuestion} title="This note is not in the project">
      Choose another in the binder.
    </EmptyState>
  {/if}
</div>

<style>
  .absent {
    margin-top: 16vh;
    overflow-wrap: anywhere;
  }
</style>
