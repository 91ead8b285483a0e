<script lang="ts">
  import '$lib/ui/base.css'
  import { theme } from '$lib/account/theme'
  import DeadEnd from '$lib/account/DeadEnd.svelte'
  import { session } from '$lib/account/session.svelte'
  import { errorBody } from '$lib/api'
  import Toasts from '$lib/ui/Toasts.svelte'

  let { children } = $props()

  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.value
  })
</script>

{#await session.load() then}
  {@render children()}
{:catch error}
  <DeadEnd title="Inkwarden could not start" error={errorBody(error)} />
{/await}
<Toasts />
