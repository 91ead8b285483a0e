<script lang="ts">
  import type { DiffPart } from '@inkwarden/protocol'

  let { parts }: { parts: readonly DiffPart[] } = $props()
  const tags = { same: 'span', removed: 'del', added: 'ins' }
</script>

<p class="diff">
  {#each parts as { kind, text }, index (index)}
    <svelte:element this={tags[kind]} class={kind}>{text}</svelte:element>
  {/each}
</p>

<style>
  .diff {
    font-family: var(--font-book);
    line-height: 1.65;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .removed {
    background: var(--danger-soft);
    color: var(--danger);
  }

  .removed + :global(.added) {
    margin-left: 0.15em;
  }

  .added {
    background: var(--success-soft);
    color: var(--success);
    text-underline-offset: 0.2em;
  }
</style>
