<script lang="ts" module>
  const times = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
  const days = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })

  /** The time if it was today, or else the day. */
  function shortMoment(iso: string): string {
    const day = days.format(Date.parse(iso))
    return day === days.format(Date.now()) ? times.format(Date.parse(iso)) : day
  }
</script>

<!-- @component One comment of a thread: who, when, their words, and what may be done to them. -->
<script lang="ts">
  import type { Comment } from '@inkwarden/protocol'
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import Pencil from '@lucide/svelte/icons/pencil'
  import Trash2 from '@lucide/svelte/icons/trash-2'
  import { getProject } from '../project/project.svelte'
  import { Confirm, IconButton, Menu } from '../ui'
  import { moment } from '../wording'
  import CommentBox from './CommentBox.svelte'
  import type { NoteComments } from './note-comments.svelte'

  interface Props {
    comments: NoteComments
    comment: Comment
    /** What deleting it takes: itself and any replies. */
    going: Comment[]
    /** Called when the control that had the focus has gone. */
    ondone: () => void
  }

  let { comments, comment, going, ondone }: Props = $props()
  const project = getProject()
  const mayEdit = $derived(comment.origin !== 'agent' && comments.may('comment.edit', [comment]))
  const mayRemove = $derived(comments.may('comment.remove', going))
  let edited: string | undefined = $state()
  let removing = $state(false)

  function close(): void {
    edited = undefined
    ondone()
  }

  async function save(text: string): Promise<void> {
    await project.send([{ type: 'comment.edit', comment: comment.id, text }])
    close()
  }

  async function remove(): Promise<void> {
    const done = ondone
    await project.send([{ type: 'comment.remove', comment: comment.id }])
    done()
  }
</script>

<div class="row head">
  <span class={['author truncate', { ai: comment.origin === 'agent' }]}>{comment.author}</span>
  <time datetime={comment.createdAt} title={moment(comment.createdAt)}>{shortMoment(comment.createdAt)}</time>
  {#if mayEdit || mayRemove}
    <Menu
      align="end"
      groups={[
        [
          mayEdit && { label: 'Edit', icon: Pencil, onselect: () => (edited = comment.text) },
          mayRemove && { label: 'Delete', icon: Trash2, danger: true, onselect: () => (removing = true) },
        ],
      ]}
    >
      {#snippet trigger(props)}<IconButton
          {...props}
          icon={Ellipsis}
          label="More for this comment"
        />{/snippet}
    </Menu>
  {/if}
</div>
{#if edited === undefined}
  <p dir="auto">{comment.text}</p>
{:else}
  <CommentBox label="Your comment" action="Save" bind:value={edited} onsend={save} oncancel={close} />
{/if}

{#if removing}
  <Confirm title="Delete this comment?" action="Delete" onconfirm={remove} onclose={() => (removing = false)}>
    <p>{going.length > 1 ? 'Its replies go with it, for everyone.' : 'It goes for everyone.'}</p>
  </Confirm>
{/if}

<style>
  .head {
    min-height: var(--control-sm);
    margin-inline-end: calc(-1 * var(--space-2));
  }

  .author {
    font-size: var(--text-sm);
    font-weight: 600;
  }

  .ai {
    color: var(--ai);
  }

  time {
    flex: 1 0 auto;
    color: var(--ink-faint);
    font-size: var(--text-xs);
  }

  p {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
