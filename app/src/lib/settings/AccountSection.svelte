<script lang="ts">
  import { session } from '../account/session.svelte'
  import { theme, themes } from '../account/theme'
  import { api } from '../api'
  import UsageHistory from '../models/UsageHistory.svelte'
  import { Field } from '../ui'
  import ConnectionsLink from './ConnectionsLink.svelte'
  import NameForm from './NameForm.svelte'
  import PasswordForm from './PasswordForm.svelte'
  import SessionList from './SessionList.svelte'

  interface Props {
    /** Whether they can use AI where they opened this. */
    ai: boolean
    /** The project whose workspace's credits are shown. */
    projectId?: string
  }

  let { ai, projectId }: Props = $props()

  async function rename(name: string): Promise<void> {
    await api('PATCH /api/account', { body: { name } })
    await session.load()
  }
</script>

{#if session.signedIn}
  {const { person, hosted } = $derived(session.signedIn)}
  <section class="stack">
    {#if hosted}
      <p>{person.name} · {person.email}</p>
    {:else}
      <NameForm label="Your name" hint="You sign in as {person.email}." value={person.name} onsave={rename} />
    {/if}
    <Field label="Theme">
      {#snippet children(control)}
        <select {...control} bind:value={theme.value}>
          {#each themes as { id, label } (id)}<option value={id}>{label}</option>{/each}
        </select>
      {/snippet}
    </Field>
  </section>
  {#if !hosted}
    <section><PasswordForm email={person.email} /></section>
    <SessionList />
  {/if}
  {#if ai}
    <ConnectionsLink />
    <UsageHistory {projectId} />
  {/if}
{/if}

<style>
  .stack {
    overflow-wrap: anywhere;
  }

  select {
    max-width: 14rem;
  }
</style>
