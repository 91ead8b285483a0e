<script lang="ts">
  import type { AccountRoutes } from '@inkwarden/protocol'
  import { api, errorBody } from '../api'
  import { Button, ErrorNotice, Task } from '../ui'
  import { roleRights } from '../wording'
  import AccountForm from './AccountForm.svelte'
  import DeadEnd from './DeadEnd.svelte'
  import { session } from './session.svelte'
  import Threshold from './Threshold.svelte'

  let { code }: { code: string } = $props()
  let hasAccount = $state(false)
  const task = new Task()

  async function join(body: AccountRoutes['POST /api/invitations/:code']['body'] = {}): Promise<void> {
    const { projectId } = await api('POST /api/invitations/:code', { params: { code }, body })
    await session.enter(projectId)
  }

  async function signInAndJoin(email: string, password: string): Promise<void> {
    await session.signIn(email, password)
    // The form has gone by now, so a failure from here on is shown beside Join.
    await task.run(join)
  }
</script>

{#await api('GET /api/invitations/:code', { params: { code } }) then { projectTitle, invitedBy, role }}
  <Threshold
    title="Join “{projectTitle}”"
    lead="{invitedBy} has invited you as {/^[aeiou]/.test(role) ? 'an' : 'a'} {role}. You {roleRights[
      role
    ].toLowerCase()}"
  >
    {#if session.current?.state === 'signed-in'}
      <div class="stack">
        <ErrorNotice error={task.error} />
        <Button variant="primary" busy={task.busy} onclick={() => task.run(join)}>Join</Button>
        <p class="hint">You are signed in as {session.current.person.email}.</p>
        <Button variant="ghost" onclick={() => task.run(() => session.signOut(location.href))}>
          Use another account
        </Button>
      </div>
    {:else}
      {#if hasAccount}
        <AccountForm
          action="Sign in and join"
          onsubmit={({ email, password }) => signInAndJoin(email, password)}
        />
      {:else}
        <AccountForm creating action="Create account and join" onsubmit={(account) => join({ account })} />
      {/if}
      <Button variant="ghost" onclick={() => (hasAccount = !hasAccount)}>
        {hasAccount ? 'I need an account' : 'I already have an account'}
      </Button>
    {/if}
  </Threshold>
{:catch error}
  <DeadEnd title="This invitation cannot be opened" error={errorBody(error)} />
{/await}
