<!-- @component Where a person is signed in, and the way to end all of it but this browser's. -->
<script lang="ts">
  import { session } from '../account/session.svelte'
  import { api, errorBody } from '../api'
  import { Button, Confirm, ErrorNotice, Field } from '../ui'
  import { moment } from '../wording'

  const sessions = api('GET /api/account/sessions')
  let asking = $state(false)
  let current = $state('')

  async function endOthers(): Promise<void> {
    await api('DELETE /api/account/sessions', { body: { current } })
    await session.restart('You are signed out everywhere else.')
  }
</script>

<section class="stack">
  <h3>Where you are signed in</h3>
  {#await sessions then all}
    <ul class="plain-list">
      {#each all as { signedInAt, address, current }, index (index)}
        <li>
          {current ? 'This browser' : 'Another browser'}
          <span class="hint">since {moment(signedInAt)}{address ? `, from ${address}` : ''}</span>
        </li>
      {/each}
    </ul>
  {:catch error}
    <ErrorNotice error={errorBody(error)} />
  {/await}
  <div><Button onclick={() => (asking = true)}>Sign out everywhere else</Button></div>
</section>

{#if asking}
  <Confirm
    title="Sign out everywhere else?"
    action="Sign out"
    onconfirm={endOthers}
    onclose={() => ((asking = false), (current = ''))}
  >
    <p>Clients on the Connections page keep working until you revoke them there.</p>
    <Field label="Your password">
      {#snippet children(control)}
        <input {...control} bind:value={current} required type="password" autocomplete="current-password" />
      {/snippet}
    </Field>
  </Confirm>
{/if}
