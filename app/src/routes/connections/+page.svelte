<script lang="ts">
  import Entrance from '$lib/account/Entrance.svelte'
  import ConnectionsPage from '$lib/connections/ConnectionsPage.svelte'
</script>

<Entrance>
  {#snippet children({ projects })}<ConnectionsPage {projects} />{/snippet}
</Entrance>
