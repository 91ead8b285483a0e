<script lang="ts">
  import type { DiffPart } from '@inkwarden/protocol'

  let { parts }: { parts: readonly DiffPart[] } = $props()
  const tags = { same: 'span', removed: 'del', added: 'ins' }

  /** Words that go and come back the same have only gained or lost a link or a format. */
  const restyled = (index: number): boolean => {
    const [from, to] = [parts[index], parts[index + 1]]
    return from?.kind === 'removed' && to?.kind === 'added' && from.text === to.text
  }
</script>

<p class="diff">
  {#each parts as { kind, text }, index (index)}
    {#if restyled(index - 1)}
      <mark title="Its link or its format changes">{text}</mark>
    {:else if !restyled(index)}
      <svelte:element this={tags[kind]} class={kind}>{text}</svelte:element>
    {/if}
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

  mark {
    background: var(--accent-soft);
    color: var(--accent);
    text-decoration: underline dotted;
    text-underline-offset: 0.2em;
  }

  .added {
    background: var(--success-soft);
    color: var(--success);
    text-underline-offset: 0.2em;
  }
</style>
