<script lang="ts">
  import { session } from '../account/session.svelte'
  import { plain } from '../plain-text'
  import { Confirm, Field, toast } from '../ui'

  let { id, title, onclose }: { id: string; title: string; onclose: () => void } = $props()
  let typed = $state('')

  const spelling = (text: string) => plain(text).replace(/\s+/g, ' ').trim()

  async function remove(): Promise<void> {
    const message = `Deleted “${title}”.`
    await session.deleteProject(id)
    toast(message)
  }
</script>

<Confirm
  title="Delete this project?"
  action="Delete for good"
  disabled={spelling(typed) !== spelling(title)}
  onconfirm={remove}
  {onclose}
>
  <p>
    All of <strong>{title}</strong> goes, for everyone: its notes, versions, comments and pictures. It cannot be
    undone, so export it first if you may want it again.
  </p>
  <Field label="Type its title to confirm">
    {#snippet children(control)}
      <input {...control} bind:value={typed} autocomplete="off" data-autofocus />
    {/snippet}
  </Field>
</Confirm>
