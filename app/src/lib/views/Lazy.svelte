<!-- @component Fetches a view's code when it is first shown. -->
<script lang="ts" generics="Props extends Record<string, unknown>">
  import type { Component } from 'svelte'
  import { Button, EmptyState, Spinner } from '../ui'

  let { load, props: given }: { load: () => Promise<{ default: Component<Props> }>; props: Props } = $props()
</script>

{#await load()}
  <div><Spinner label="Loading the view" /></div>
{:then { default: View }}
  <View {...given} />
{:catch}
  <EmptyState title="This view could not be loaded">
    Check that Inkwarden is running, then reload the page.
    {#snippet actions()}<Button onclick={() => location.reload()}>Reload</Button>{/snippet}
  </EmptyState>
{/await}

<style>
  div {
    margin: var(--space-7) auto;
    color: var(--ink-faint);
  }
</style>
