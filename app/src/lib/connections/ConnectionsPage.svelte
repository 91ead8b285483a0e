<script lang="ts">
  import { resolve } from '$app/paths'
  import type { Connection, ConnectionRoutes, ProjectSummary } from '@inkwarden/protocol'
  import Plug from '@lucide/svelte/icons/plug'
  import { onMount } from 'svelte'
  import { session } from '../account/session.svelte'
  import Wordmark from '../account/Wordmark.svelte'
  import { api } from '../api'
  import { Button, Confirm, EmptyState, ErrorNotice, Task, toast, toastError } from '../ui'
  import { capital, moment } from '../wording'
  import { mcpClients, type McpClient } from './clients'
  import ConnectDialog from './ConnectDialog.svelte'

  let { projects }: { projects: ProjectSummary[] } = $props()
  const loading = new Task()

  let known: ConnectionRoutes['GET /api/connections']['reply'] | undefined = $state.raw()
  let connecting: McpClient | undefined = $state.raw()
  let revoking: Connection | undefined = $state.raw()

  const load = (): Promise<boolean> => loading.run(async () => (known = await api('GET /api/connections')))
  // Projects may have been made since the session was loaded.
  onMount(() => void Promise.all([load(), session.load().catch(toastError)]))

  async function revoke(): Promise<void> {
    if (!revoking) return
    const { id, name } = revoking
    await api('DELETE /api/connections/:connection', { params: { connection: id } })
    await load()
    toast(`${name} can no longer reach your projects.`)
  }
</script>

<svelte:head><title>Connections · Inkwarden</title></svelte:head>
<!-- A client signs in, and is first used, in other windows. -->
<svelte:window onfocus={load} />

<header class="row">
  <Wordmark />
  <a href={resolve('/')}>Your projects</a>
</header>

<main class="stack">
  <div>
    <h1>Connections</h1>
    <p class="lead">
      Work on your story from another AI app, over MCP. It gets the agent’s tools and follows the same rules:
      you approve and undo its changes here.
    </p>
  </div>
  <ErrorNotice error={loading.error}>
    {#snippet actions()}<Button size="sm" onclick={load}>Try again</Button>{/snippet}
  </ErrorNotice>

  {#if known}
    <section class="stack">
      <h2>Connect a client</h2>
      <div class="clients">
        {#each mcpClients as client (client.name)}
          <Button onclick={() => (connecting = client)}>{client.name}</Button>
        {/each}
      </div>
    </section>

    <section class="stack">
      <h2>Connected</h2>
      {#if known.connections.length > 0}
        <ul class="plain-list">
          {#each known.connections as connection (connection.id)}
            <li class="row">
              <div class="words">
                <h3>{connection.name} <span class="mode">{capital(connection.mode)}</span></h3>
                <p>
                  {#each connection.projects as { id, title }, index (id)}
                    {index > 0 ? ', ' : ''}<a href={resolve(`/p/[project]?inbox`, { project: id })}>
                      {title}
                    </a>
                  {:else}
                    You can no longer open its projects.
                  {/each}
                </p>
                <p class="hint">
                  {connection.usedAt ? `Last used ${moment(connection.usedAt)}` : 'Never used'} ·
                  {connection.kind === 'token' ? 'Token made' : 'Signed in'}
                  {moment(connection.createdAt)}
                </p>
              </div>
              <Button size="sm" aria-label="Revoke {connection.name}" onclick={() => (revoking = connection)}>
                Revoke
              </Button>
            </li>
          {/each}
        </ul>
      {:else}
        <EmptyState icon={Plug} title="Nothing is connected">Choose a client above to connect it.</EmptyState>
      {/if}
    </section>
  {/if}
</main>

{#if connecting && known}
  <ConnectDialog
    client={connecting}
    address={known}
    {projects}
    onclose={() => {
      connecting = undefined
      void load()
    }}
  />
{/if}

{#if revoking}
  <Confirm
    title="Revoke {revoking.name}?"
    action="Revoke"
    onconfirm={revoke}
    onclose={() => (revoking = undefined)}
  >
    <p>It stops working at once. Its changes stay, and you can still undo them from each project’s inbox.</p>
  </Confirm>
{/if}

<style>
  header {
    justify-content: space-between;
    min-height: calc(var(--control) + 2 * var(--space-3));
    padding-inline: var(--space-5);
  }

  main {
    gap: var(--space-6);
    max-width: 44rem;
    margin-inline: auto;
    padding: 8vh var(--space-5);
  }

  h1 {
    font: 500 var(--text-title) var(--font-book);
  }

  h2 {
    font-size: var(--text-lg);
  }

  .lead {
    margin-top: var(--space-3);
    color: var(--ink-soft);
  }

  section {
    gap: var(--space-3);
  }

  .clients {
    --control: 3rem;
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(11rem, 45%), 1fr));
    gap: var(--space-2);
  }

  li {
    gap: var(--space-4);
    padding-block: var(--space-3);
    border-top: 1px solid var(--line);
  }

  .words {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }

  .mode {
    margin-left: var(--space-1);
    color: var(--ai);
    font-size: var(--text-sm);
    font-weight: 500;
  }
</style>
