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
      <Consent {request} {asked} {person} {projects} />
    {:catch error}
      <DeadEnd title="Nothing was connected" error={errorBody(error)} />
    {/await}
  {/snippet}
</Entrance>
