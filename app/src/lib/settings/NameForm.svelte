<!-- @component One name or title, with a button that saves it. -->
<script lang="ts">
  import { limits } from '@inkwarden/protocol'
  import { Button, ErrorNotice, Field, Task } from '../ui'

  interface Props {
    label: string
    hint?: string
    value: string
    autofocus?: boolean
    onsave: (name: string) => Promise<unknown>
  }

  let { label, hint, value, autofocus, onsave }: Props = $props()
  const task = new Task()
  let typed: string | undefined = $state()
  let saved = $state(false)

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    saved = await task.run(() => onsave(typed ?? value))
    if (saved) typed = undefined
  }
</script>

<form class="stack" onsubmit={submit}>
  <Field {label} {hint}>
    {#snippet children(control)}
      <div class="row">
        <input
          {...control}
          bind:value={() => typed ?? value, (name) => ((typed = name), (saved = false))}
          required
          maxlength={limits.title}
          data-autofocus={autofocus || undefined}
        />
        <Button type="submit" busy={task.busy}>{saved ? 'Renamed' : 'Rename'}</Button>
      </div>
    {/snippet}
  </Field>
  <ErrorNotice error={task.error} />
</form>
