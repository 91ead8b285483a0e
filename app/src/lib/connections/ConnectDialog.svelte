<!-- @component Sets up one kind of client: by signing in where it can, and otherwise with a new token. -->
<script lang="ts">
  import type { ConnectionAddress, ProjectSummary } from '@inkwarden/protocol'
  import { untrack } from 'svelte'
  import { api } from '../api'
  import Command from '../models/Command.svelte'
  import { Button, Dialog, ErrorNotice, Field, Notice, Task } from '../ui'
  import type { McpClient } from './clients'
  import { defaultScope } from './scope'
  import ScopeFields from './ScopeFields.svelte'

  interface Props {
    client: McpClient
    address: ConnectionAddress
    projects: ProjectSummary[]
    onclose: () => void
  }

  let { client, address, projects, onclose }: Props = $props()
  const id = $props.id()
  const task = new Task()

  let signingIn = $state(untrack(() => client.signsIn(address)))
  let name = $state(untrack(() => client.name))
  let scope = $state(untrack(() => defaultScope(projects)))
  let token: string | undefined = $state()
  const setup = $derived(signingIn || token ? client.setup(address, token) : undefined)

  function create(event: SubmitEvent): void {
    event.preventDefault()
    if (task.busy) return
    void task.run(async () => {
      token = (await api('POST /api/connections', { body: { name, ...scope } })).token
    })
  }
</script>

<Dialog title="Connect {client.name.replace(/^Another/, 'another')}" size="wide" {onclose}>
  {#if setup}
    <div class="stack">
      <div class="paste">
        <p>{setup.where}</p>
        <Command text={setup.text} />
      </div>
      <p>{setup.then}</p>
      {#if token}
        <Notice tone="warning">
          <p>Copy it now: the token cannot be shown again. Whoever has it can use this connection.</p>
        </Notice>
      {/if}
    </div>
  {:else}
    <form {id} class="stack" onsubmit={create}>
      <Field label="Name" hint="Its changes are listed under this name.">
        {#snippet children(control)}<input {...control} bind:value={name} required />{/snippet}
      </Field>
      <ScopeFields {projects} bind:scope />
      <ErrorNotice error={task.error} />
    </form>
  {/if}

  {#snippet actions()}
    {#if signingIn}
      <Button variant="ghost" onclick={() => (signingIn = false)}>Use a token instead</Button>
    {/if}
    <!-- One button throughout, so that the focus stays when the form gives way to the configuration. -->
    <Button
      variant="primary"
      type={setup ? 'button' : 'submit'}
      form={id}
      disabled={!setup && scope.projectIds.length === 0}
      busy={task.busy}
      onclick={() => setup && onclose()}
    >
      {setup ? 'Done' : 'Create token'}
    </Button>
  {/snippet}
</Dialog>

<style>
  .paste :global(code) {
    white-space: pre-wrap;
  }
</style>
