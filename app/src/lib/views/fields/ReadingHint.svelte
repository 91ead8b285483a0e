<script lang="ts">
  import type { Reading } from './readings'

  let { id, reading }: { id: string; reading: Reading | undefined } = $props()
</script>

{#if reading}<p {id} class="hint reading {reading.verdict}">{reading.words}</p>{/if}

<style>
  p {
    font-size: var(--text-xs);
  }

  .doubtful {
    color: var(--warning);
  }

  .refused {
    color: var(--danger);
  }
</style>
