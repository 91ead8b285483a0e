<script lang="ts">
  import Entrance from '$lib/account/Entrance.svelte'
  import ProjectList from '$lib/account/ProjectList.svelte'
</script>

<Entrance>
  {#snippet children(signedIn)}<ProjectList {...signedIn} />{/snippet}
</Entrance>
