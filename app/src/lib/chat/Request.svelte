<script lang="ts">
  let { message }: { message: string } = $props()
</script>

<p class="request"><span class="visually-hidden">You: </span>{message}</p>

<style>
  .request {
    position: relative;
    align-self: flex-end;
    max-width: 90%;
    padding: var(--space-2) var(--space-3);
    border-radius: var(--radius-lg) var(--radius-lg) var(--space-1);
    background: var(--accent-soft);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
