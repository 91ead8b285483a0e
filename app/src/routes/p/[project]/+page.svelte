<script lang="ts">
  import DeadEnd from '$lib/account/DeadEnd.svelte'
  import Entrance from '$lib/account/Entrance.svelte'
  import { api, errorBody } from '$lib/api'
  import Room from '$lib/room/Room.svelte'

  let { params } = $props()
  /** `params` is a new object after every change of query; the project must load only when its id changes. */
  const project = $derived(params.project)
</script>

<Entrance>
  {#snippet children({ person })}
    {#key project}
      {#await api('GET /api/projects/:project', { params: { project } }) then initial}
        <Room {initial} {person} />
      {:catch error}
        <DeadEnd title="This project cannot be opened" error={errorBody(error)} />
      {/await}
    {/key}
  {/snippet}
</Entrance>
