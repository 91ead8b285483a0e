<!-- @component Says what untrusted text a chat or a connection has read, and offers what lifts that. -->
<script lang="ts">
  import type { Exposure } from '@inkwarden/protocol'
  import { getProject } from '../project/project.svelte'
  import { Button, Dialog, ErrorNotice, Notice, Task } from '../ui'
  import { count } from '../wording'

  let { causes, subject = 'This chat' }: { causes: Exposure[]; subject?: string } = $props()
  const project = getProject()
  const task = new Task()
  const mostListed = 20
  let reviewing = $state(false)

  const rows = $derived(
    causes.map(({ cause, noteId }) => {
      const title = `“${project.story.storedNote(noteId)?.title}”`
      const words = {
        note: title,
        comment: `a comment on ${title}`,
        suggestion: `a suggestion in ${title}`,
        record: 'imported story records',
        gone: 'text that has since been deleted or rejected',
        elsewhere: 'text in another project',
      }[cause]
      return { cause, words, noteId: project.story.findNote(noteId)?.id }
    }),
  )
  const others = $derived(rows.length > 1 ? ` and ${count(rows.length - 1, 'other')}` : '')
  const has = (...wanted: Exposure['cause'][]) => causes.some(({ cause }) => wanted.includes(cause))

  $effect(() => {
    if (causes.length === 0) reviewing = false
  })

  const vouch = (note: string | null) => task.run(() => project.send([{ type: 'note.vouch', note }]))

  function open(noteId: string, cause: Exposure['cause']): void {
    reviewing = false
    void project.open(noteId)
    if (cause === 'comment') project.showSidebar('comments')
  }
</script>

{#if rows[0]}
  <Notice tone="warning">
    {subject} has read {rows[0].words}{others}, which nobody has vouched for, so Auto works as Suggest.
    {#snippet actions()}<Button size="sm" onclick={() => (reviewing = true)}>Review</Button>{/snippet}
  </Notice>
  {#if reviewing}
    <Dialog title="Text that nobody has vouched for" onclose={() => (reviewing = false)}>
      <p>
        Research, imports and guests’ comments can hold words meant to mislead an AI. Vouch for what you wrote
        yourself, or have read and trust.
      </p>
      <ul class="plain-list">
        {#each rows.slice(0, mostListed) as { cause, words, noteId }, index (index)}
          <li class="row">
            <span class="truncate">{words}</span>
            {#if noteId}
              <Button size="sm" variant="ghost" aria-label="Open {words}" onclick={() => open(noteId, cause)}>
                Open
              </Button>
              {#if cause !== 'suggestion'}
                <Button size="sm" aria-label="Vouch for {words}" onclick={() => vouch(noteId)}>Vouch</Button>
              {/if}
            {/if}
          </li>
        {/each}
        {#if rows.length > mostListed}<li class="row hint">and {rows.length - mostListed} more</li>{/if}
      </ul>
      {#if has('comment')}<p class="hint">
          Vouching for a comment covers its note and all the comments on it.
        </p>{/if}
      {#if has('suggestion')}
        <p class="hint">A suggestion that was made after reading such text is trusted once you accept it.</p>
      {/if}
      {#if has('gone')}<p class="hint">
          What is gone cannot be vouched for. Start afresh to use Auto again.
        </p>{/if}
      <ErrorNotice error={task.error} />
      {#snippet actions()}
        {#if has('note', 'comment', 'record')}
          <Button busy={task.busy} onclick={() => vouch(null)}>Vouch for the whole project</Button>
        {/if}
        <Button variant="primary" onclick={() => (reviewing = false)}>Done</Button>
      {/snippet}
    </Dialog>
  {/if}
{/if}

<style>
  li {
    min-height: var(--control);
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  span {
    flex: 1;
  }

  span::first-letter {
    text-transform: uppercase;
  }
</style>
