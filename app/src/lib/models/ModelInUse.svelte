<script lang="ts">
  import type { ModelChoice } from '@inkwarden/protocol'

  let { choice }: { choice: ModelChoice } = $props()

  const sources = {
    own: 'your own model',
    instance: 'this server’s model',
    credits: 'paid for with the workspace’s credits',
  }
</script>

<strong>{choice.model}</strong>, {sources[choice.source]}

<style>
  strong {
    font-weight: 600;
    overflow-wrap: anywhere;
  }
</style>
