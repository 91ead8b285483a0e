<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import Copy from '@lucide/svelte/icons/copy'
  import { IconButton, toastError } from '$lib/ui'

  let { text }: { text: string } = $props()
  let copied: string | undefined = $state()

  const copy = (): Promise<unknown> =>
    navigator.clipboard.writeText(text).then(() => (copied = text), toastError)
</script>

<div class="command">
  <code>{text}</code>
  <!-- A page served over plain http from another machine has no clipboard. -->
  {#if isSecureContext}
    <IconButton
      icon={copied === text ? Check : Copy}
      label={copied === text ? 'Copied' : 'Copy the command'}
      onclick={copy}
    />
  {/if}
</div>

<style>
  .command {
    display: flex;
    align-items: flex-start;
    gap: var(--space-2);
    margin-top: var(--space-2);
    padding: var(--space-1) var(--space-1) var(--space-1) var(--space-3);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
  }

  code {
    flex: 1;
    align-self: center;
    padding-block: var(--space-1);
    color: var(--ink);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
    user-select: all;
  }
</style>
