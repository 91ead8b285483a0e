<script lang="ts">
  import { page } from '$app/state'
  import DeadEnd from '$lib/account/DeadEnd.svelte'
</script>

{#if page.status === 404}
  <DeadEnd
    title="No such page"
    error={{ code: 'not_found', message: 'Nothing lives at this address.', remedy: 'Check the link.' }}
  />
{:else}
  <DeadEnd
    title="This page did not load"
    error={{ code: 'internal', message: 'Part of the app is missing.', remedy: 'Check your connection.' }}
  />
{/if}
