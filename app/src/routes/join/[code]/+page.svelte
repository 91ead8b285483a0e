<script lang="ts">
  import Invitation from '$lib/account/Invitation.svelte'

  let { params } = $props()
</script>

<Invitation code={params.code} />
