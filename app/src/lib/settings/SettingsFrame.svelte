<script lang="ts" generics="Id extends string">
  import type { Snippet } from 'svelte'
  import { Dialog, Tabs } from '../ui'

  interface Props {
    tabs: { id: Id; label: string }[]
    /** The section on show. Closing makes it undefined. */
    value: Id | undefined
    section: Snippet<[Id]>
  }

  let { tabs, value = $bindable(), section }: Props = $props()
</script>

<Dialog title="Settings" size="lg" flush onclose={() => (value = undefined)}>
  <Tabs label="Settings" {tabs} bind:value>
    {#snippet panel(id, shown)}
      {#if shown}<div class="section stack">{@render section(id)}</div>{/if}
    {/snippet}
  </Tabs>
</Dialog>

<style>
  .section {
    gap: var(--space-5);
    padding: var(--space-5);
  }

  .section > :global(section + section) {
    padding-top: var(--space-5);
    border-top: 1px solid var(--line);
  }
</style>
