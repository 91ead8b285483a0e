<script lang="ts">
  import { page } from '$app/state'
  import DeadEnd from '$lib/account/DeadEnd.svelte'
  import Entrance from '$lib/account/Entrance.svelte'
  import { api, errorBody } from '$lib/api'
  import Consent from '$lib/connections/Consent.svelte'

  const request = $derived(page.url.searchParams.get('request') ?? '')
</script>

<Entrance>
  {#snippet children({ person, projects })}
    {#await api('GET /api/consent', { query: { request } }) then asked}
      <div><Consent {request} {asked} {person} {projects} /></div>
    {:catch error}
      <DeadEnd title="Nothing was connected" error={errorBody(error)} />
    {/await}
  {/snippet}
</Entrance>

<style>
  /* Wide enough for the answer buttons to be in view on a laptop. */
  div > :global(main) {
    gap: var(--space-4);
    max-width: 38rem;
    padding-block: var(--space-5);
  }
</style>
