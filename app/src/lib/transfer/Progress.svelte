<script lang="ts">
  import { Button, Spinner } from '../ui'

  interface Props {
    label: string
    /** Of an upload, from 0 to 1. */
    share?: number
    onstop: () => void
  }

  let { label, share = 1, onstop }: Props = $props()
</script>

<div class="row">
  <Spinner />
  <p role="status">{label}</p>
  {#if share < 1}<progress value={share} aria-label="Sent"></progress>{/if}
  <Button onclick={onstop} {@attach (button: HTMLElement) => button.focus()}>Stop</Button>
</div>

<style>
  .row {
    flex: 1;
    gap: var(--space-3);
    color: var(--ink-soft);
  }

  p {
    flex: 1;
  }

  progress {
    width: 40%;
    accent-color: var(--accent);
  }
</style>
