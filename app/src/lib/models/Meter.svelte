<script lang="ts">
  /** `share` is from 0 to 1. */
  let { label, share }: { label: string; share: number } = $props()
</script>

<div role="progressbar" aria-label={label} aria-valuenow={Math.round(share * 100)}>
  <span style:width="{share * 100}%"></span>
</div>

<style>
  div {
    height: 6px;
    margin-block: var(--space-2);
    overflow: hidden;
    border-radius: 3px;
    background: var(--line);
  }

  span {
    display: block;
    height: 100%;
    background: var(--accent);
    transition: width 0.2s;
  }
</style>
