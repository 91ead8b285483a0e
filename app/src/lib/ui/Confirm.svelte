<!-- @component Asks before something that cannot be undone. It closes when that is done, and shows a failure. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import Button from './Button.svelte'
  import Dialog from './Dialog.svelte'
  import ErrorNotice from './ErrorNotice.svelte'
  import { Task } from './task.svelte'

  interface Props {
    title: string
    /** The label of the button that goes ahead. */
    action: string
    disabled?: boolean
    onconfirm: () => Promise<unknown>
    onclose: () => void
    children: Snippet
  }

  let { title, action, disabled, onconfirm, onclose, children }: Props = $props()
  const task = new Task()
  const form = $props.id()

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (await task.run(onconfirm)) onclose()
  }
</script>

<Dialog {title} {onclose}>
  <form id={form} class="stack" onsubmit={submit}>
    {@render children()}
    <ErrorNotice error={task.error} />
  </form>
  {#snippet actions()}
    <Button variant="ghost" onclick={onclose}>Cancel</Button>
    <Button type="submit" {form} variant="danger" busy={task.busy} {disabled}>{action}</Button>
  {/snippet}
</Dialog>

<style>
  form {
    overflow-wrap: anywhere;
  }
</style>
