<!-- @component The Comments tab: the open note's threads, and its pending suggestions. -->
<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square'
  import MessageSquarePlus from '@lucide/svelte/icons/message-square-plus'
  import { pages } from '../editor/page.svelte'
  import Suggestions from '../editor/Suggestions.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, EmptyState } from '../ui'
  import { count } from '../wording'
  import CommentBox from './CommentBox.svelte'
  import { startComment } from './extension'
  import { draftId, NoteComments, openComments, type Thread } from './note-comments.svelte'
  import Quote from './Quote.svelte'
  import ThreadCard from './ThreadCard.svelte'

  const project = getProject()
  const noteId = $derived(project.openNoteId ?? '')
  const page = $derived(pages.get(noteId))
  const comments = $derived(openComments.get(noteId) ?? new NoteComments(project, noteId))
  const open = $derived(comments.threads.filter(({ first }) => !first.resolved))
  const resolved = $derived(comments.threads.filter(({ first }) => first.resolved))
  const suggested = $derived(Boolean(page?.review.suggestions.length))
  const mayComment = $derived(comments.may('comment.add'))
  let showsResolved = $state(false)
  let panel: HTMLElement

  const holdFocus = (): void => panel.focus({ preventScroll: true })

  /** A comment on a passage was begun in the text, so the focus goes back there. */
  function leaveDraft(): void {
    if (page && !project.panes.narrow) page.editor.view.focus()
    else holdFocus()
  }

  async function add(text: string): Promise<void> {
    await comments.add(text)
    leaveDraft()
  }

  function cancel(): void {
    comments.cancel()
    leaveDraft()
  }
</script>

{#snippet list(label: string, threads: Thread[])}
  <ul class="plain-list stack" aria-label={label}>
    {#each threads as thread (thread.id)}<ThreadCard {comments} {thread} ongone={holdFocus} />{/each}
  </ul>
{/snippet}

{#snippet start()}
  <Button
    size="sm"
    icon={MessageSquarePlus}
    onclick={() => (page ? startComment(page.editor) : comments.start())}
  >
    New comment
  </Button>
{/snippet}

<div bind:this={panel} class="panel" tabindex="-1">
  {#if suggested}<div class="suggestions"><Suggestions /></div>{/if}
  {#if comments.threads.length > 0 || suggested || comments.draft}
    <div class="stack threads">
      <div class="row head">
        <p class="hint" role="status">
          {open.length > 0 ? count(open.length, 'open comment') : 'No open comments'}
        </p>
        {#if mayComment && !comments.draft}{@render start()}{/if}
      </div>
      {#if comments.draft && mayComment}
        {const anchor = $derived(comments.draft?.anchor)}
        <div class="stack draft">
          {#if anchor}<Quote text={anchor.quote} />{:else}<p class="hint">On the whole note</p>{/if}
          <CommentBox
            label="Your comment"
            action="Comment"
            bind:value={comments.unsent[draftId]}
            focusOn={comments.draft}
            onsend={add}
            oncancel={cancel}
          />
        </div>
      {/if}
      {#if open.length > 0}{@render list('Comments', open)}{/if}
      {#if resolved.length > 0}
        <details bind:open={showsResolved}>
          <summary class="hint">{resolved.length.toLocaleString()} resolved</summary>
          {#if showsResolved}{@render list('Resolved comments', resolved)}{/if}
        </details>
      {/if}
    </div>
  {:else}
    <EmptyState
      icon={MessageSquare}
      title="No comments or suggestions"
      actions={mayComment ? start : undefined}
    >
      {mayComment
        ? 'Select some words and choose Comment, or comment on the whole note.'
        : 'What people say about this note appears here.'}
    </EmptyState>
  {/if}
</div>

<style>
  .panel {
    outline: none;
  }

  .suggestions {
    border-bottom: 1px solid var(--line);
  }

  .threads {
    --gap: var(--space-2);
    padding: var(--space-3);
  }

  .head {
    justify-content: space-between;
    min-height: var(--control-sm);
  }

  .draft {
    padding: var(--space-3);
    border: 1px solid var(--warning);
    border-radius: var(--radius);
    background: var(--raised);
  }

  summary {
    padding: var(--space-2) 0;
    cursor: pointer;
  }
</style>
