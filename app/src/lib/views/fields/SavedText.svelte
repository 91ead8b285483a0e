<!--
@component
A text that saves after a pause and on leaving. What is being typed is never replaced by a change from elsewhere,
and stays in the field if it could not be saved. What someone else has typed meanwhile shows once the field is left.
-->
<script lang="ts">
  import { onDestroy, type ComponentProps } from 'svelte'
  import { on } from 'svelte/events'
  import GrowingText from './GrowingText.svelte'
  import ReadingHint from './ReadingHint.svelte'
  import type { Reading } from './readings'

  interface Props extends ComponentProps<typeof GrowingText> {
    /**
     * Resolves, never rejects, to whether `value` is now up to date. Calls come one at a time, and the last may
     * come after this field has gone. `was` is the text that this one was typed over, for the server to merge by.
     */
    save: (text: string, was: string) => Promise<boolean>
    /** Says how a text is understood. It is given no blank ones. */
    interpret?: (text: string) => Reading | undefined
    /** Makes it one line, which Enter ends. */
    onenter?: () => void
    /** Called on leaving the field once what was typed is saved, with the text that it had before. */
    onleave?: (before: string) => void
  }

  let { value, save, interpret, onenter, onleave, required, ...rest }: Props = $props()
  const hintId = $props.id()
  const pauseMilliseconds = 1_500

  let draft: string | undefined = $state()
  const text = $derived(draft ?? value)
  const reading = $derived(text.trim() ? interpret?.(text.trim()) : undefined)
  /** The field's text when this visit to it began, and as it was last saved from here. */
  let visit = { before: '', saved: '' }
  let unsent: (() => Promise<boolean>) | undefined
  let saving = Promise.resolve(true)
  let timer: ReturnType<typeof setTimeout>

  function type(typed: string): void {
    const [send, next] = [save, onenter ? typed.replace(/\p{Cc}+/gu, ' ') : typed]
    if (draft === undefined) visit = { before: value, saved: value }
    const own = visit
    async function saveNext(): Promise<boolean> {
      const saved = await send(next, own.saved)
      if (saved) own.saved = next
      return saved
    }
    draft = next
    unsent = (required && !next.trim()) || reading?.verdict === 'refused' ? undefined : saveNext
    clearTimeout(timer)
    timer = setTimeout(flush, pauseMilliseconds)
  }

  function flush(): Promise<boolean> {
    clearTimeout(timer)
    const send = unsent
    unsent = undefined
    if (!send) return saving
    const sent = saving.then(send).then((saved) => {
      if (!saved && saving === sent) unsent ??= send
      return saved
    })
    return (saving = sent)
  }

  async function leave(): Promise<void> {
    const [left, tell] = [draft, onleave]
    if (left === undefined || reading?.verdict === 'refused' || !(await flush()) || draft !== left) return
    draft = undefined
    tell?.(visit.before)
  }

  function press(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.isComposing || !onenter) return
    event.preventDefault()
    void flush()
    onenter()
  }

  $effect(() => {
    if (draft === undefined) return
    return on(window, 'beforeunload', (event) => unsent && (void flush(), event.preventDefault()))
  })
  onDestroy(flush)
</script>

<GrowingText
  {...rest}
  aria-describedby={reading ? hintId : rest['aria-describedby']}
  aria-invalid={reading?.verdict === 'refused' || undefined}
  bind:value={() => text, type}
  onblur={leave}
  onkeydown={press}
/>
<ReadingHint id={hintId} {reading} />
