<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import { pages } from '../editor/page.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, toastError } from '../ui'
  import { wordsIn } from './anchors'
  import CommentBox from './CommentBox.svelte'
  import type { NoteComments, Thread } from './note-comments.svelte'
  import Quote from './Quote.svelte'
  import Remark from './Remark.svelte'

  interface Props {
    comments: NoteComments
    thread: Thread
    /** Called when it has left its list, taking the focus with it. */
    ongone: () => void
  }

  let { comments, thread, ongone }: Props = $props()
  const project = getProject()
  const { id, first } = $derived(thread)
  const page = $derived(pages.get(comments.noteId))
  const place = $derived(comments.places?.get(id))
  const current = $derived(comments.current === id)
  const words = $derived(
    page && place && place.to <= page.doc.content.size ? wordsIn(page.doc, place) : undefined,
  )
  let card: HTMLElement | undefined = $state()

  $effect(() => {
    if (current) card?.scrollIntoView({ block: 'nearest' })
  })

  function show(): void {
    comments.current = id
    project.panes.closeDrawer()
    if (place) page?.select(place)
  }

  const keepFocus = (): void => (card?.isConnected ? card.focus() : ongone())

  async function resolve(): Promise<void> {
    await project.send([{ type: 'comment.resolve', comment: id, resolved: !first.resolved }])
    comments.current = undefined
    ongone()
  }

  async function reply(text: string): Promise<void> {
    await comments.reply(id, text)
    keepFocus()
  }

  function cancel(): void {
    delete comments.unsent[id]
    keepFocus()
  }
</script>

<li bind:this={card} class={['stack', { current }]} tabindex="-1">
  {#if first.anchor}
    <Quote text={words ?? first.anchor.quote} onclick={place && show} />
    {#if comments.places && !place}<p class="hint">These words are no longer in the note.</p>{/if}
  {/if}
  {#each thread.comments as comment (comment.id)}
    <div>
      <Remark
        {comments}
        {comment}
        going={comment === first ? thread.comments : [comment]}
        ondone={keepFocus}
      />
    </div>
  {/each}
  {#if comments.unsent[id] !== undefined}
    <CommentBox
      label="Your reply"
      action="Reply"
      bind:value={comments.unsent[id]}
      onsend={reply}
      oncancel={cancel}
    />
  {:else if comments.may('comment.add')}
    <div class="row">
      {#if !first.resolved}
        <Button size="sm" variant="ghost" onclick={() => (comments.unsent[id] = '')}>Reply</Button>
      {/if}
      <Button
        size="sm"
        variant="ghost"
        icon={first.resolved ? undefined : Check}
        onclick={() => resolve().catch(toastError)}
      >
        {first.resolved ? 'Reopen' : 'Resolve'}
      </Button>
    </div>
  {/if}
</li>

<style>
  li {
    --gap: var(--space-2);
    padding: var(--space-3);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
    scroll-margin: var(--space-3);
  }

  .current {
    border-color: var(--warning);
  }

  .row {
    justify-content: space-between;
    margin: 0 calc(-1 * var(--space-2)) calc(-1 * var(--space-2));
  }
</style>
