<script lang="ts">
  import { canonStatuses, limits, type CanonStatus, type Note } from '@inkwarden/protocol'
  import { getProject } from '../project/project.svelte'
  import { Button, Dialog, ErrorNotice, Field, Select, Task } from '../ui'
  import { reported } from '../views/records'

  let { note }: { note: Note } = $props()
  const project = getProject()
  const task = new Task()
  const form = $props.id()
  const editable = $derived(project.may('note.canon', note.id))
  /** Defined while it is being asked for. */
  let reason: string | undefined = $state()

  const send = (canon: CanonStatus) => project.send([{ type: 'note.canon', note: note.id, canon, reason }])
  const ask = () => (reason = note.retconReason ?? '')

  async function retcon(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (await task.run(() => send('retconned'))) reason = undefined
  }
</script>

<Field label="Canon" hint={note.retconReason && `Why: ${note.retconReason}`}>
  {#snippet children(control)}
    <div class="row">
      <Select
        {...control}
        options={canonStatuses}
        value={note.canon}
        disabled={!editable}
        onchoose={async (canon) => (canon === 'retconned' ? ask() : reported(send(canon)))}
      />
      {#if editable && note.canon === 'retconned'}<Button onclick={ask}>Edit reason</Button>{/if}
    </div>
  {/snippet}
</Field>

{#if reason !== undefined}
  <Dialog title="Retcon “{note.title}”" filled={reason !== ''} onclose={() => (reason = undefined)}>
    <form id={form} onsubmit={retcon}>
      <Field
        label="Reason"
        hint="The note stays, with a version of its text, but is no longer part of the story."
      >
        {#snippet children(control)}
          <textarea
            {...control}
            bind:value={reason}
            rows="3"
            required
            maxlength={limits.synopsis}
            data-autofocus></textarea>
        {/snippet}
      </Field>
    </form>
    <ErrorNotice error={task.error} />
    {#snippet actions()}
      <Button variant="ghost" onclick={() => (reason = undefined)}>Cancel</Button>
      <Button type="submit" {form} variant="primary" busy={task.busy}>Retcon</Button>
    {/snippet}
  </Dialog>
{/if}
