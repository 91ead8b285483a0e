<script lang="ts">
  let { message, from = 'You' }: { message: string; from?: string } = $props()
</script>

<p class="request"><span class="visually-hidden">{`${from}: `}</span>{message}</p>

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
