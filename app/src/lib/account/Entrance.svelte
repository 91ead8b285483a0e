<!-- @component Shows its children to a signed-in person, and the way in to anyone else, at the same address. -->
<script lang="ts">
  import type { AccountRoutes } from '@inkwarden/protocol'
  import type { Snippet } from 'svelte'
  import { api } from '../api'
  import AccountForm from './AccountForm.svelte'
  import { session, type SignedIn } from './session.svelte'
  import Threshold from './Threshold.svelte'

  let { children }: { children: Snippet<[SignedIn]> } = $props()

  async function setUp(body: AccountRoutes['POST /api/setup']['body']): Promise<void> {
    const { projectId } = await api('POST /api/setup', { body })
    await session.enter(projectId)
  }
</script>

{#if session.current?.state === 'signed-in'}
  {@render children(session.current)}
{:else if session.current?.state === 'new'}
  <Threshold
    title="A room of your own"
    lead="Create the account that owns this Inkwarden. A short sample novella is waiting, so you can try everything before you bring your own book."
  >
    <AccountForm creating action="Create account" onsubmit={setUp} />
  </Threshold>
{:else}
  <Threshold title="Welcome back">
    <AccountForm action="Sign in" onsubmit={({ email, password }) => session.signIn(email, password)} />
    <p class="hint">New here? Ask the owner for an invitation link.</p>
  </Threshold>
{/if}
