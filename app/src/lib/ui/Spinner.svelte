<script lang="ts">
  /** With a label, it announces itself. Without one it is decoration beside words that say the same. */
  let { label }: { label?: string } = $props()
</script>

<span class="spinner" role={label ? 'status' : undefined} aria-label={label}></span>

<style>
  .spinner {
    display: inline-block;
    flex: none;
    width: 0.875rem;
    height: 0.875rem;
    border: 1.5px solid currentColor;
    border-right-color: transparent;
    border-radius: 50%;
    animation: turn 0.8s linear infinite;
  }

  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
</style>
