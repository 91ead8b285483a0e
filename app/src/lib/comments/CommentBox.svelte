<!-- @component Where a comment is written. Enter sends it, and what was typed stays if that fails. -->
<script lang="ts">
  import { limits } from '@inkwarden/protocol'
  import { Button, ErrorNotice, Task } from '../ui'

  interface Props {
    label: string
    /** The label of the button that sends it. */
    action: string
    value: string | undefined
    /** It takes the focus whenever this changes. */
    focusOn?: unknown
    onsend: (text: string) => Promise<unknown>
    oncancel: () => void
  }

  let { label, action, value = $bindable(), focusOn, onsend, oncancel }: Props = $props()
  const task = new Task()
  const text = $derived(value?.trim() ?? '')
  const over = $derived(text.length - limits.comment)

  function send(event: Event): void {
    event.preventDefault()
    if (text && over <= 0 && !task.busy) void task.run(() => onsend(text))
  }

  function press(event: KeyboardEvent): void {
    if (event.isComposing) return
    if (event.key === 'Enter' && !event.shiftKey) send(event)
    if (event.key !== 'Escape') return
    event.preventDefault()
    event.stopPropagation()
    oncancel()
  }

  /** After a frame, by when a sidebar that opens for it has placed its own focus. */
  function takeFocus(field: HTMLTextAreaElement): () => void {
    void focusOn
    const frame = requestAnimationFrame(() => field.focus())
    return () => cancelAnimationFrame(frame)
  }
</script>

<form class="stack" onsubmit={send}>
  <textarea
    aria-label={label}
    placeholder={label}
    rows="2"
    dir="auto"
    bind:value
    onkeydown={press}
    {@attach takeFocus}></textarea>
  {#if over > 0}<p class="hint" role="alert">
      This is {over.toLocaleString()} characters too long for a comment.
    </p>{/if}
  <ErrorNotice error={task.error} />
  <div class="row">
    <Button size="sm" variant="ghost" onclick={oncancel}>Cancel</Button>
    <Button size="sm" variant="primary" type="submit" busy={task.busy} disabled={!text || over > 0}>
      {action}
    </Button>
  </div>
</form>

<style>
  form {
    --gap: var(--space-2);
  }

  textarea {
    min-height: 3.5rem;
    max-height: 16rem;
    field-sizing: content;
    resize: none;
  }

  .row {
    justify-content: flex-end;
  }
</style>
