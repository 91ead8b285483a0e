<!-- @component Asks whether an OAuth client may connect, and takes the answer back to it. -->
<script lang="ts">
  import type { ConnectionScope, ConsentRequest, Person, ProjectSummary } from '@inkwarden/protocol'
  import { untrack } from 'svelte'
  import Threshold from '../account/Threshold.svelte'
  import { api } from '../api'
  import { Button, ErrorNotice, Task } from '../ui'
  import { defaultScope } from './scope'
  import ScopeFields from './ScopeFields.svelte'

  interface Props {
    /** As the server sealed it. */
    request: string
    asked: ConsentRequest
    person: Person
    projects: ProjectSummary[]
  }

  let { request, asked, person, projects }: Props = $props()
  const task = new Task()
  let scope = $state(untrack(() => defaultScope(projects)))
  /** A client's own scheme opens its program and leaves this page in view. */
  let outcome: string | undefined = $state()

  function answer(allow?: ConnectionScope): void {
    if (task.busy) return
    void task.run(async () => {
      const { redirect } = await api('POST /api/consent', { body: { request, allow } })
      outcome = allow ? 'Allowed' : 'Not allowed'
      location.assign(redirect)
    })
  }
</script>

{#if outcome}
  <Threshold title={outcome} lead="Go back to {asked.name}.">
    <p class="hint">You can close this tab.</p>
  </Threshold>
{:else}
  <Threshold title="Connect “{asked.name}”?">
    <p class="who">
      It will act for {person.email}. Access goes to <strong>{asked.returnsTo}</strong>.
      {asked.publisher ? `Its description comes from ${asked.publisher}.` : 'It chose its own name.'}
      Allow it only if you have just asked it to connect.
    </p>
    <ScopeFields {projects} bind:scope />
    <ErrorNotice error={task.error} />
    <div class="row buttons">
      {#if scope.projectIds.length === 0}<p class="hint">Choose a project.</p>{/if}
      <Button onclick={() => answer()}>Don’t allow</Button>
      <Button
        variant="primary"
        disabled={scope.projectIds.length === 0}
        busy={task.busy}
        onclick={() => answer(scope)}
      >
        Allow
      </Button>
    </div>
  </Threshold>
{/if}

<style>
  .who {
    color: var(--ink-soft);
  }

  strong {
    color: var(--ink);
    font-weight: 600;
  }

  .buttons {
    justify-content: flex-end;
  }

  .buttons p {
    flex: 1;
  }
</style>
