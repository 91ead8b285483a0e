<script lang="ts">
  import { page } from '$app/state'
  import Feather from '@lucide/svelte/icons/feather'
  import FileQuestion from '@lucide/svelte/icons/file-question-mark'
  import Trash from '@lucide/svelte/icons/trash-2'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, EmptyState } from '../ui'
  import NotePage from './NotePage.svelte'

  const project = getProject()
  const notes = getNoteActions()
  const wanted = $derived(page.url.searchParams.get('note'))
  const trashed = $derived(project.notes.get(wanted ?? ''))
</script>

{#if project.openNoteId}
  {#key project.openNoteId}<NotePage noteId={project.openNoteId} />{/key}
{:else}
  <div class="absent">
    <h1 class="visually-hidden">{project.title}</h1>
    {#if trashed?.trashedWith}
      {const root = $derived(trashed.trashedWith)}
      <EmptyState icon={Trash} title="“{trashed.title}” is in the trash">
        {#if root === trashed.id}
          Nothing in it is lost. Choose another note in the binder to go on.
        {:else}
          It went along with “{project.notes.get(root)?.title}”, and comes back with it.
        {/if}
        {#snippet actions()}
          {#if project.may('note.restore', root)}<Button onclick={() => notes.restore(root)}>
              Restore
            </Button>{/if}
        {/snippet}
      </EmptyState>
    {:else if project.outline.children(null).length === 0}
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
    {:else if wanted !== null}
      <EmptyState icon={FileQuestion} title="This note is not in the project">
        Choose another in the binder.
      </EmptyState>
    {/if}
  </div>
{/if}

<style>
  .absent {
    margin-top: 16vh;
    overflow-wrap: anywhere;
  }
</style>
